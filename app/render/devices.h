/* The part of the renderer that differs by device. */
#ifndef APP_RENDER_DEVICES_H
#define APP_RENDER_DEVICES_H

#include "render/renderer.h"

/* The renderer's plan is made for these pictures. */
bool render_on_cpu(renderer *r, const picture *in, const picture *out, lg_error *error);
bool render_on_cuda(renderer *r, const picture *in, const picture *out, lg_error *error);

/* CUDA only. Enlarges one of the renderer's buffers if it is smaller than `size`. */
bool renderer_reserve(renderer *r, gpu_buffer **memory, size_t size, lg_error *error);

/* CUDA only. Ends the work on `out`, by recording its event or by waiting. Returns `ok` if it can.
 */
bool renderer_finish(renderer *r, const picture *out, bool ok, lg_error *error);

#endif
