/* JPEGs on the card, through nvJPEG, which is loaded at run time. Any thread may call these with
 * the device current. Pictures are Y'CbCr planes in the card's memory. */
#ifndef APP_PHOTO_NVJPEG_H
#define APP_PHOTO_NVJPEG_H

#include "base/reporter.h"
#include "photo/still.h"

typedef struct nvjpeg nvjpeg;

/* NULL if the build, the machine or the card has no hardware decoder to offer. */
nvjpeg *nvjpeg_open(const reporter *notes, lg_error *why);
void nvjpeg_close(nvjpeg *nv);

/* False once the decoder, which starts with the first picture, has failed to. */
bool nvjpeg_works(const nvjpeg *nv, lg_error *why);

/* Returns once the planes are filled. The card is fast only on many pictures at a time, so calls
 * that arrive while it is busy go into one batch. It does not notice damage; see skim.h. */
bool nvjpeg_decode(nvjpeg *nv, span jpeg, const lg_image *planes, lg_error *why);

/* For one thread at a time. */
typedef struct nvjpeg_encoder nvjpeg_encoder;
nvjpeg_encoder *nvjpeg_encoder_create(nvjpeg *nv, void *stream, lg_error *why);
void nvjpeg_encoder_destroy(nvjpeg_encoder *e);

/* As compress_jpeg, after the work that is on the encoder's stream. */
bool nvjpeg_encode(nvjpeg_encoder *e, const picture *p, const storage *how, buffer *out,
                   lg_error *why);

#endif
