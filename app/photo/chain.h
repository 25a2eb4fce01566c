/* What a photo's pixels go through: the look, and around it any change of colour space. */
#ifndef APP_PHOTO_CHAIN_H
#define APP_PHOTO_CHAIN_H

#include <lutgrade/learn.h>

#include "photo/pixels.h"

typedef struct treatment {
    const options *options;
    const lg_look *look;
    lg_look *into, *back; /* to the look's space and from it; both or neither */
    uint64_t space;       /* tells the conversions of one run apart; 0 for none */
} treatment;

/* Starts as {0}. */
typedef struct chain {
    int count;
    lg_plan *plans[3];
    lg_predictor *predictor; /* of the look's plan */
    lg_plan *readers[2];     /* by device: they bring it a photo in the look's space */
    lg_format in, between, out;
    uint64_t space;
} chain;

/* Does nothing if it is set up for this already. A chain serves one look on one device. */
bool chain_prepare(chain *c, const treatment *t, const lg_format *in, const lg_format *out,
                   lg_device device, lg_error *error);
void chain_free(chain *c);

/* Shows the whole photo, which is on `device`, to any model of the look. */
bool chain_predict(chain *c, const treatment *t, const lg_image *photo, lg_device device,
                   void *stream, lg_error *error);

size_t chain_scratch_bytes(const chain *c, int width, int rows);

/* Grades `rows` rows from `top`, a multiple of 16. All memory is that of the chain's device.
 * `whole` is where the photo lies, if `in` is only a part of it; else NULL. */
bool chain_apply(const chain *c, const lg_image *in, const lg_image *out, int top, int rows,
                 const lg_window *whole, void *scratch, void *stream, lg_error *error);

/* `in` and `out` may be the same picture. */
bool grade_on_cores(const treatment *t, const picture *in, const picture *out, int threads,
                    lg_error *error);

#endif
