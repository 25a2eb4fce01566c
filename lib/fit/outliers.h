#ifndef LG_FIT_OUTLIERS_H
#define LG_FIT_OUTLIERS_H

#include "fit/color_pairs.h"

enum {
    LG_LEAST_TO_OUTVOTE = 3 /* of two that disagree, neither is the odd one */
};

/* Marks the sets that stray from a look that the others follow closely, with no allowance for
 * exposure, as frames of a fade do. Up to three in four may stray. There must be enough to outvote
 * one. */
lg_status lg_color_pairs_find_strays(const lg_color_pairs *sets, int count, bool *strays,
                                     lg_error *error);

#endif
