/* Photos on a CUDA card, for any number of threads at once and one look. */
#ifndef APP_PHOTO_ACCELERATOR_H
#define APP_PHOTO_ACCELERATOR_H

#include "photo/chain.h"
#include "photo/still.h"

typedef struct accelerator accelerator;

/* NULL if the device cannot be used. nvJPEG is loaded only `for_jpegs`, and may turn out absent.
 * It changes the environment, so call it before starting CUDA or any thread that reads that. */
accelerator *accelerator_open(int device, bool for_jpegs, lg_error *error);
void accelerator_close(accelerator *a);

bool accelerator_takes_jpegs(const accelerator *a, lg_error *why);

/* Decodes, grades and encodes without the pixels leaving the card. `header` is that of `jpeg`,
 * with Y'CbCr planes and the storage wanted. After a failure libjpeg may still do it. */
bool accelerator_transcode(accelerator *a, const treatment *t, const still *header, span jpeg,
                           buffer *encoded, lg_error *why);

/* For pictures in the host's memory, which may be the same one. */
bool accelerator_grade(accelerator *a, const treatment *t, const picture *in, const picture *out,
                       lg_error *error);

#endif
