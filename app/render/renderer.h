/* Takes pictures through a look, a scaler and labels, on one device. Photos and clips both use it.
 */
#ifndef APP_RENDER_RENDERER_H
#define APP_RENDER_RENDERER_H

#include "look/resolve.h"
#include "render/label.h"
#include "render/picture.h"
#include "run/run.h"

/* Serves one thread at a time. */
typedef struct renderer {
    run *run;
    lg_device device;

    /* Kept until the look or a format changes. */
    lg_plan *plan;
    lg_predictor *predictor;
    lg_format in, out;
    uint64_t look_hash;
    struct resampler *resamplers[MOST_CHANNELS];

    /* For CUDA. */
    gpu *gpu;
    void *stream;
    gpu_buffer *uploaded, *to_download, *scratch;
    lg_plan *host_reader; /* shows models a picture that is too large to upload whole */
} renderer;

/* Only CUDA can fail. Close it either way; a renderer that is all zeros may be closed too. */
bool renderer_open(renderer *r, run *owner, lg_device device, lg_error *error);
void renderer_close(renderer *r);

/* Grades `in` into `out`, which has the same size, and sets out->space. They may be the same
 * picture. On the CPU both must be in host memory. On CUDA each may be in either memory, and
 * crosses the bus only if it is on the host. If out->ready is set, CUDA returns before the work is
 * done, and both pictures must last until then. */
bool render(renderer *r, const resolved_look *look, const picture *in, picture *out,
            lg_error *error);

/* These two work where the pictures are, and treat `ready` as render does. On the GPU they must
 * have come from this renderer, and have no half floats.
 *
 * `in` and `out` differ only in size, and on the GPU have no straight alpha. `left_sited` is for
 * subsampled chroma that lies on the first of its two pixels. */
bool render_scaled(renderer *r, const picture *in, const picture *out, bool left_sited,
                   lg_error *error);

/* `x` and `y` are of the label's corner as the picture is shown, and keep the label within it. */
bool render_label(renderer *r, const text_label *l, int x, int y, turning turn, const picture *onto,
                  lg_error *error);

/* CUDA only: copies a picture between memories, and waits for that. */
bool renderer_copy(renderer *r, const picture *from, const picture *to, lg_error *error);

/* Models steady their prediction over the pictures before. This makes the next one stand alone. */
void renderer_reset(renderer *r);

/* One picture, on the CPU. */
bool render_once(run *owner, const resolved_look *look, const picture *in, picture *out,
                 lg_error *error);

/* The options with which a renderer makes its plans, for code that makes its own. */
lg_plan_options plan_options(const run *owner, const look_settings *settings, lg_device device);

#endif
