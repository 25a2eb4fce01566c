/* What a fit learns from: colours, each with what it should become. */
#ifndef LG_FIT_COLOR_PAIRS_H
#define LG_FIT_COLOR_PAIRS_H

#include "fit/gains.h"
#include "learn/example.h"
#include "math/rgb.h"

enum {
    LG_FOLDS = 4, /* for cross-validation */
    LG_COLOR_CELLS = 16 * 16 * 16
};

typedef struct lg_color_pair {
    lg_pixel before, after;
    uint8_t weight, fold;
} lg_color_pair;

/* Those of one picture, in an order that makes the first few a fair sample. */
typedef struct lg_color_pairs {
    int count;
    lg_color_pair *pairs;
    lg_light_curve curve; /* of their first colours, as is the next */
    bool is_sdr;
} lg_color_pairs;

typedef struct lg_pixel_choice {
    const bool *mask; /* the pixels to use, or NULL for all */
    int most;
    float edge; /* the step in colour, across a pixel, that halves its weight */
} lg_pixel_choice;

/* From an example that is number `index` of `count`. Free `pairs` even after a failure. */
lg_status lg_color_pairs_take(lg_color_pairs *taken, const lg_example *example,
                              const lg_pixel_choice *choice, int index, int count, lg_error *error);

/* A set for each example, with about `most` pairs in all. */
lg_status lg_color_pairs_of_examples(lg_example *const *examples, int count, int most,
                                     lg_color_pairs **sets, lg_error *error);

/* Accepts NULL. */
void lg_color_pairs_free(lg_color_pairs *sets, int count);

static inline int lg_color_cell(lg_pixel p)
{
    return p.rgb[0] >> 12 | p.rgb[1] >> 12 << 4 | p.rgb[2] >> 12 << 8;
}

/* Sets the cells of the cube that hold a pair's first colour. */
void lg_color_pairs_mark(const lg_color_pairs *sets, int count, bool seen[LG_COLOR_CELLS]);

static inline lg_rgb lg_color_of(lg_pixel p)
{
    return lg_rgb_scale((lg_rgb){p.rgb[0], p.rgb[1], p.rgb[2]}, 1 / LG_EXAMPLE_WHITE);
}

static inline float lg_squared_distance(lg_rgb a, lg_rgb b)
{
    const lg_rgb d = lg_rgb_add_scaled(a, b, -1);
    return d.r * d.r + d.g * d.g + d.b * d.b;
}

#endif
