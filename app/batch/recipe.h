/* A recipe is the hash of all that shapes an output, other than its source. Ledgers store it. */
#ifndef APP_BATCH_RECIPE_H
#define APP_BATCH_RECIPE_H

#include "batch/batch.h"

typedef struct recipes {
    uint64_t photo, clip;
} recipes;

bool recipes_compute(recipes *result, const batch *b, lg_error *error);

/* A batch's recipe with what the resolver added for one input. */
uint64_t recipe_for_input(uint64_t recipe, uint64_t look_additions);

#endif
