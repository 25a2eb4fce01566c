/* A quick, coarse fit to a sample of each picture. It finds each one's own exposure and white
 * balance, and how far each strays from the look that they share. */
#ifndef LG_FIT_COARSE_H
#define LG_FIT_COARSE_H

#include "fit/bins.h"

enum {
    LG_COARSE_SIZE = 9
};

typedef struct lg_coarse_picture {
    lg_gains gains;
    float error; /* the mean squared distance */
} lg_coarse_picture;

typedef struct lg_coarse_fit {
    lg_coarse_picture *pictures;
    /* The mean over pictures of the log of their error, when their fold was left out. Each has the
     * gains that suit it best, so this judges the look's shape alone. */
    double held_out_error;
    float table[3 * LG_COARSE_SIZE * LG_COARSE_SIZE * LG_COARSE_SIZE];
} lg_coarse_fit;

typedef struct lg_coarse_options {
    lg_cpu_level cpu_level;
    bool balances;  /* or no picture has gains */
    bool validates; /* or there is no held_out_error */
} lg_coarse_options;

/* Free `pictures` even after a failure. */
lg_status lg_coarse_solve(lg_coarse_fit *fit, const lg_color_pairs *sets, int count,
                          lg_coarse_options options, lg_error *error);

/* What a pair counts for. Clipped light could have been any brighter, so once a gain has darkened
 * it, it says little about that colour. */
static inline double lg_pair_weight(const lg_gains *gains, const lg_color_pair *pair)
{
    for (int c = 0; c < 3; c++)
        if (gains->stops[c] < -0.2f && pair->before.rgb[c] > 0.98f * LG_EXAMPLE_WHITE)
            return 0.001 * pair->weight;
    return pair->weight;
}

/* What a picture counts for: less if it was edited differently. */
static inline double lg_coarse_weight(const lg_coarse_picture *p)
{
    return 1 / (p->error + 1e-3);
}

#endif
