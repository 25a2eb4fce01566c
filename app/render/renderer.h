/* Takes pictures through a look on one device. Photos and clips both use it. */
#ifndef APP_RENDER_RENDERER_H
#define APP_RENDER_RENDERER_H

#include "look/resolve.h"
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

    /* For CUDA. */
    gpu *gpu;
    void *stream;
    gpu_buffer *uploaded, *to_download;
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
