/* What a photo's pixels go through: the look, and around it any change of colour space. */
#ifndef APP_PHOTO_CHAIN_H
#define APP_PHOTO_CHAIN_H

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
    lg_format in, between, out;
    uint64_t space;
} chain;

/* Does nothing if it is set up for this already. A chain serves one look on one device. */
bool chain_prepare(chain *c, const treatment *t, const lg_format *in, const lg_format *out,
                   lg_device device, lg_error *error);
void chain_free(chain *c);

size_t chain_scratch_bytes(const chain *c, int width, int rows);

/* Grades `rows` rows from `top`, a multiple of 16. All memory is that of the chain's device. */
bool chain_apply(const chain *c, const lg_image *in, const lg_image *out, int top, int rows,
                 void *scratch, void *stream, lg_error *error);

/* `in` and `out` may be the same picture. */
bool grade_on_cores(const treatment *t, const picture *in, const picture *out, int threads,
                    lg_error *error);

#endif
