/* A thin layer over nvJPEG, which is loaded at run time. Any thread may call these with
 * the device current. Pictures are Y'CbCr planes in the GPU's memory. */
#ifndef APP_PHOTO_JPEG_NVJPEG_H
#define APP_PHOTO_JPEG_NVJPEG_H

#include "base/reporter.h"
#include "photo/codec/still.h"

typedef struct nvjpeg nvjpeg;

/* NULL if the library is missing, or the GPU has no JPEG decoder. */
nvjpeg *nvjpeg_open(const reporter *to, lg_error *why);
void nvjpeg_close(nvjpeg *nv);

/* The decoder starts with the first picture. This is false from then on if that failed. */
bool nvjpeg_works(const nvjpeg *nv, lg_error *why);

/* Returns once the planes are filled. The GPU is fast only on many pictures at a time, so calls
 * that arrive while it is busy go into one batch. It does not notice damage; see validate.h. */
bool nvjpeg_decode(nvjpeg *nv, span jpeg, const lg_image *planes, lg_error *why);

/* For one thread at a time. */
typedef struct nvjpeg_encoder nvjpeg_encoder;
nvjpeg_encoder *nvjpeg_encoder_create(nvjpeg *nv, void *stream, lg_error *why);
void nvjpeg_encoder_destroy(nvjpeg_encoder *e);

/* As jpeg_compress. It runs after the work already on the encoder's stream. */
bool nvjpeg_encode(nvjpeg_encoder *e, const picture *p, const storage *how, buffer *out,
                   lg_error *why);

#endif
