/* The render stage: turns a decoded frame into a graded one that the encoder takes. */
#ifndef APP_VIDEO_RENDER_FRAME_RENDERER_H
#define APP_VIDEO_RENDER_FRAME_RENDERER_H

#include "render/renderer.h"
#include "video/clip/output_plan.h"
#include "video/frame/converter.h"
#include "video/render/burn_in.h"

typedef struct frame_renderer {
    const output_plan *plan;
    renderer *renderer;
    frame_pool host_pool, gpu_pool; /* the second is used only if its `gpu` is set */
    frame_pool unscaled_pool, scaled_pool, scaled_host_pool; /* the first two are on the GPU */
    reshaper reshaper;
    burner burner;
    converter before, after; /* for formats that the library does not read, or write */
    converter fitter;        /* for frames that have another size than the first */
} frame_renderer;

/* Borrows `r`. With `may_stay_on_gpu`, frames that the GPU grades are not downloaded. */
void frame_renderer_init(frame_renderer *f, const output_plan *plan, renderer *r,
                         bool may_stay_on_gpu);
void frame_renderer_close(frame_renderer *f);

/* Grades a frame and discards the result, to find out whether the device works. */
bool frame_renderer_test(frame_renderer *f, const clip_frame *frame, lg_error *error);

/* Replaces `frame` with the graded one, or fails the job. On the GPU it returns once the work is
 * enqueued: see frame_wait. The caller owns the frame after a failure too. */
bool frame_renderer_run(frame_renderer *f, clip_frame *frame);

#endif
