/* An outlier is an example that the shared look explains several times worse than the others, or
 * that keeps a very different share of its colour. The second catches an edit in black and white
 * even where no other example has its colours, so that a table could explain it. */
#include "fit/outliers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "fit/coarse.h"
#include "fit/median.h"

enum {
    COLOR_PAIRS = 100000,
    MOST_PROBES = 1000 /* of one example */
};

#define FACTOR 3.5f         /* by which an outlier differs from the median */
#define VISIBLE_ERROR 0.04f /* RMS, like the next */
#define VISIBLE_CHROMA 0.008f

static const lg_coarse_options balanced = {LG_CPU_BEST, .balances = true};

typedef struct traits {
    float error;
    float chroma[2]; /* before, as if it were as bright as its edit, and after */
} traits;

static int count_probes(const lg_color_pairs *set)
{
    return set->count < MOST_PROBES ? set->count : MOST_PROBES;
}

/* Leaves out the worst tenth of the pixels, which may be a watermark or a retouched part. */
static float trimmed_error(const lg_color_pairs *set, const lg_gains *gains, const float *table)
{
    float errors[MOST_PROBES], sum = 0;
    const int count = count_probes(set), kept = count - count / 10;
    for (int i = 0; i < count; i++) {
        const lg_rgb x = lg_gains_apply(gains, lg_color_of(set->pairs[i].before));
        errors[i] = lg_squared_distance(lg_changed(table, LG_COARSE_SIZE, x),
                                        lg_color_of(set->pairs[i].after));
    }
    qsort(errors, count, sizeof *errors, lg_compare_floats);
    for (int i = 0; i < kept; i++)
        sum += errors[i];
    return sqrtf(sum / (float)(3 * kept));
}

/* The chroma that does not follow from brightness, so that a toned print has none. */
static float free_chroma(const lg_color_pairs *set, bool of_edit)
{
    enum {
        LEVELS = 16
    };
    double counts[LEVELS] = {0}, sums[LEVELS][3] = {0}, squares = 0;
    for (const lg_color_pair *pair = set->pairs; pair < set->pairs + count_probes(set); pair++) {
        const uint16_t *rgb = (of_edit ? &pair->after : &pair->before)->rgb;
        const int grey = (rgb[0] + rgb[1] + rgb[2]) / 3, level = grey * LEVELS >> 16;
        counts[level]++;
        for (int c = 0; c < 3; c++) {
            sums[level][c] += rgb[c] - grey;
            squares += pow(rgb[c] - grey, 2);
        }
    }
    for (int level = 0; level < LEVELS; level++)
        for (int c = 0; c < 3; c++)
            squares -= pow(sums[level][c], 2) / fmax(counts[level], 1);
    return (float)sqrt(fabs(squares) / (3 * count_probes(set))) / LG_EXAMPLE_WHITE;
}

/* The ratio of the edit's brightness to the original's, each offset as sRGB's curve is. */
static float brightening(const lg_color_pairs *set)
{
    double before = 0, after = 0;
    for (const lg_color_pair *pair = set->pairs; pair < set->pairs + count_probes(set); pair++) {
        before += lg_color_of(pair->before).g + 0.055;
        after += lg_color_of(pair->after).g + 0.055;
    }
    return (float)(after / before);
}

/* A look may mute one hue by as much, so the lesser must be nearly grey too. */
static bool is_far_greyer(float chroma, float than)
{
    return FACTOR * chroma < than && chroma < 2 * VISIBLE_CHROMA;
}

/* `scratch` has room for a value of each. */
static void mark(const traits *all, int count, float *scratch, int *outliers)
{
    int colorful = 0, found = 0;
    for (int i = 0; i < count; i++)
        if (all[i].chroma[0] > VISIBLE_CHROMA)
            scratch[colorful++] = all[i].chroma[1] / all[i].chroma[0];
    const float usually_kept = colorful >= LG_LEAST_TO_OUTVOTE ? lg_median(scratch, colorful) : NAN;
    for (int i = 0; i < count; i++)
        scratch[i] = all[i].error;
    const float most_error = lg_max(FACTOR * lg_median(scratch, count), VISIBLE_ERROR);
    for (int i = 0; i < count; i++) {
        const float chroma = all[i].chroma[1], expected = usually_kept * all[i].chroma[0];
        const bool lost_color = expected > VISIBLE_CHROMA && is_far_greyer(chroma, expected),
                   gained_color = chroma > 2 * VISIBLE_CHROMA && is_far_greyer(expected, chroma);
        found += outliers[i] = all[i].error > most_error || lost_color || gained_color;
    }
    if (3 * found > count) /* then the edits simply vary */
        memset(outliers, 0, count * sizeof *outliers);
}

static lg_status find(const lg_color_pairs *sets, int count, int *outliers, lg_error *error)
{
    lg_coarse_fit fit = {0};
    traits *all = malloc(count * sizeof *all);
    float *scratch = malloc(count * sizeof *scratch);
    const lg_status status = all && scratch ? lg_coarse_solve(&fit, sets, count, balanced, error)
                                            : lg_fail_memory(error);
    for (int i = 0; status == LG_OK && i < count; i++)
        all[i] = (traits){
            trimmed_error(&sets[i], &fit.pictures[i].gains, fit.table),
            {free_chroma(&sets[i], false) * brightening(&sets[i]), free_chroma(&sets[i], true)}};
    if (status == LG_OK)
        mark(all, count, scratch, outliers);
    free(fit.pictures);
    free(scratch);
    free(all);
    return status;
}

lg_status lg_examples_find_outliers(lg_example *const *examples, int count, int *outliers,
                                    lg_error *error)
{
    LG_REQUIRE(outliers, error);
    lg_color_pairs *sets;
    lg_status status = lg_color_pairs_of_examples(examples, count, COLOR_PAIRS, &sets, error);
    if (status == LG_OK && count >= LG_LEAST_TO_OUTVOTE)
        status = find(sets, count, outliers, error);
    else if (status == LG_OK)
        memset(outliers, 0, count * sizeof *outliers);
    lg_color_pairs_free(sets, count);
    return status;
}

/* How well each set follows the look as this picture shows it. Returns the error of the nearest
 * quarter of the others. `errors` has room for two values of each. */
static float follow(const lg_color_pairs *sets, int count, const lg_coarse_fit *fit, int leader,
                    float *errors)
{
    float *sorted = errors + count;
    for (int i = 0; i < count; i++)
        sorted[i] = errors[i] = trimmed_error(&sets[i], &fit->pictures[leader].gains, fit->table);
    qsort(sorted, count, sizeof *sorted, lg_compare_floats);
    return sorted[(count + 3) / 4];
}

/* Each picture has its own gains, or the table would bend to suit the odd ones. The look is then
 * that of the picture that others follow most closely. */
lg_status lg_color_pairs_find_strays(const lg_color_pairs *sets, int count, bool *strays,
                                     lg_error *error)
{
    lg_coarse_fit fit = {0};
    float *errors = malloc(2 * sizeof *errors * count);
    const lg_status status =
        errors ? lg_coarse_solve(&fit, sets, count, balanced, error) : lg_fail_memory(error);
    float least = INFINITY;
    for (int leader = 0; status == LG_OK && leader < count; leader++) {
        const float usual = follow(sets, count, &fit, leader, errors);
        for (int i = 0; usual < least && i < count; i++)
            strays[i] = errors[i] > lg_max(FACTOR * usual, VISIBLE_ERROR / 2);
        least = lg_min(least, usual);
    }
    free(fit.pictures);
    free(errors);
    return status;
}
