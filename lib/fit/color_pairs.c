#include "fit/color_pairs.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    LEAST_EACH = 256,
    TILES = 8 /* a side */
};

/* Resizing, sharpening and compression all distort edges, so flat areas get more weight. */
static float flatness(const lg_example *e, int x, int y, float edge)
{
    const int side = e->side;
    const lg_pixel *at = e->before + y * side + x;
    const float square =
        lg_squared_distance(lg_color_of(at[x < side - 1]), lg_color_of(at[-(x > 0)])) +
        lg_squared_distance(lg_color_of(at[(y < side - 1) * side]),
                            lg_color_of(at[-(y > 0) * side]));
    return 1 / (1 + square / (edge * edge));
}

static int common_divisor(int a, int b)
{
    for (int rest; b; a = b, b = rest)
        rest = a % b;
    return a;
}

/* Steps of the golden section spread evenly, and these visit every pixel once. */
static int scattering_step(int area)
{
    int step = (int)(0.6180339887 * area);
    while (common_divisor(step, area) > 1)
        step++;
    return step;
}

lg_status lg_color_pairs_take(lg_color_pairs *taken, const lg_example *e,
                              const lg_pixel_choice *choice, int index, int count, lg_error *error)
{
    const int most = choice->most;
    const int side = e->side, area = side * side, step = scattering_step(area);
    *taken = (lg_color_pairs){0, malloc(sizeof *taken->pairs * (most < area ? most : area)),
                              lg_light_curve_of(&e->space), e->space.kind == LG_COLOR_SDR};
    if (!taken->pairs)
        return lg_fail_memory(error);
    for (int k = 0, i = 0; k < area && taken->count < most; k++, i = (i + step) % area) {
        const int x = i % side, y = i / side;
        /* A fold is a run of examples or, if there are too few, a set of tiles in each. */
        const int fold = count >= LG_FOLDS ? index * LG_FOLDS / count
                                           : (x * TILES / side + y * TILES / side * 2) % LG_FOLDS;
        if (!choice->mask || choice->mask[i])
            taken->pairs[taken->count++] =
                (lg_color_pair){e->before[i], e->after[i],
                                (uint8_t)(1 + 254 * flatness(e, x, y, choice->edge)), fold};
    }
    return LG_OK;
}

lg_status lg_color_pairs_of_examples(lg_example *const *examples, int count, int most,
                                     lg_color_pairs **sets, lg_error *error)
{
    bool has_edits;
    *sets = NULL;
    LG_TRY(lg_examples_check(examples, count, &has_edits, error));
    if (!has_edits)
        return lg_fail(error, LG_ERROR_ARGUMENT, "a fit needs each example's edit");
    *sets = calloc(count, sizeof **sets);
    if (!*sets)
        return lg_fail_memory(error);
    const lg_pixel_choice each = {NULL, most / count > LEAST_EACH ? most / count : LEAST_EACH,
                                  .edge = 0.25f};
    for (int i = 0; i < count; i++)
        LG_TRY(lg_color_pairs_take(&(*sets)[i], examples[i], &each, i, count, error));
    return LG_OK;
}

void lg_color_pairs_free(lg_color_pairs *sets, int count)
{
    for (int i = 0; sets && i < count; i++)
        free(sets[i].pairs);
    free(sets);
}

void lg_color_pairs_mark(const lg_color_pairs *sets, int count, bool seen[LG_COLOR_CELLS])
{
    for (const lg_color_pairs *set = sets; set < sets + count; set++)
        for (int i = 0; i < set->count; i++)
            seen[lg_color_cell(set->pairs[i].before)] = true;
}
