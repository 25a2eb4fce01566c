/* Photos on the GPU, for any number of threads at once. Compiled only with CUDA; see gpu/gpu.h. */
#ifndef APP_PHOTO_GPU_PHOTOS_H
#define APP_PHOTO_GPU_PHOTOS_H

#include "photo/still.h"
#include "render/renderer.h"

typedef struct gpu_photos gpu_photos;

/* The run's GPU must have started. nvJPEG is loaded only `for_jpegs`, and may turn out absent. */
gpu_photos *gpu_photos_open(run *r, bool for_jpegs, lg_error *error);
void gpu_photos_close(gpu_photos *g);

bool gpu_photos_has_nvjpeg(const gpu_photos *g, lg_error *why);

/* Decodes, grades and encodes without the pixels leaving the GPU. `header` is that of `jpeg`,
 * with Y'CbCr planes and the storage wanted. After a failure libjpeg may still do it. */
bool gpu_photos_transcode(gpu_photos *g, const resolved_look *look, const still *header, span jpeg,
                          buffer *encoded, lg_error *why);

/* As `render`, on one of the streams. */
bool gpu_photos_render(gpu_photos *g, const resolved_look *look, const picture *in, picture *out,
                       lg_error *error);

#endif
