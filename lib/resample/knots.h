/* The inputs at which a look is sampled into a 3D table. */
#ifndef LG_RESAMPLE_KNOTS_H
#define LG_RESAMPLE_KNOTS_H

#include "look/look.h"

typedef struct lg_sample_knots {
    int count;
    float inputs[LG_MAX_3D_SIZE][3]; /* rising, for each channel */
} lg_sample_knots;

/* `table` is the look's only stage, or NULL. Its nodes are then among the knots. */
lg_status lg_choose_sample_knots(const lg_look *look, const lg_stored_table *table,
                                 lg_sample_knots *knots, lg_error *error);

/* For scene light, where a channel matters by its ratio to the strongest: even in stops, on both
 * sides of 0. */
void lg_choose_light_knots(lg_sample_knots *knots);

#endif
