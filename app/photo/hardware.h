/* JPEGs on the card, through nvJPEG, which is loaded at run time. Any thread may call these with
 * the device current. Pictures are Y'CbCr planes in the card's memory. */
#ifndef APP_PHOTO_HARDWARE_H
#define APP_PHOTO_HARDWARE_H

#include "photo/still.h"

typedef struct hardware hardware;

/* NULL if the build, the machine or the card has no hardware decoder to offer. */
hardware *hardware_open(lg_error *why);
void hardware_close(hardware *nv);

/* False once the decoder, which starts with the first picture, has failed to. */
bool hardware_works(const hardware *nv, lg_error *why);

/* Returns once the planes are filled. The card is fast only on many pictures at a time, so calls
 * that arrive while it is busy go into one batch. It does not notice damage; see skim.h. */
bool hardware_decode(hardware *nv, span jpeg, const lg_image *planes, lg_error *why);

/* For one thread at a time. */
typedef struct hardware_encoder hardware_encoder;
hardware_encoder *hardware_encoder_create(hardware *nv, void *stream, lg_error *why);
void hardware_encoder_destroy(hardware_encoder *e);

/* As compress_jpeg, after the work that is on the encoder's stream. */
bool hardware_encode(hardware_encoder *e, const picture *p, const storage *how, buffer *out,
                     lg_error *why);

#endif
