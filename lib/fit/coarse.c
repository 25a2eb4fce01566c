/* Solves for the table and for the pictures' gains in turn. */
#include "fit/coarse.h"

#include <math.h>
#include <stdlib.h>

#include "base/cholesky.h"
#include "base/error.h"
#include "fit/median.h"

enum {
    BIN_SIDE = 20,
    MOST_ROUNDS = 20,
    EXPOSURE_ROUNDS = 5, /* come first: while an exposure is far out, casts would only wander */
    PROBES = 16000,      /* in all, within these bounds for each picture */
    LEAST_PROBES = 128,
    MOST_PROBES = 1500
};

#define MOST_STOPS 4.0f
/* How far from the median a picture still counts towards the mean: in median deviations, but within
 * these stops. */
#define REACH 15
#define LEAST_REACH 0.2f
#define MOST_REACH 1.5f
#define NUDGE 0.1f /* stops, for derivatives */
/* The table takes up most of a picture's gain, so each step falls far short. This share of the last
 * is added to it. */
#define MOMENTUM 0.7f
#define SETTLED 0.004f /* stops in a round */

typedef struct problem {
    const lg_color_pairs *sets;
    int count, probes;
    lg_cpu_level cpu_level;
    lg_coarse_picture *pictures;
    float *scratch;         /* a value for each picture */
    float (*last_stops)[3]; /* of each, before momentum was added */
    lg_bins bins;
    lg_cloud cloud;
} problem;

static int count_probes(const problem *p, int index)
{
    return p->sets[index].count < p->probes ? p->sets[index].count : p->probes;
}

static lg_rgb predict(const float *table, const lg_gains *g, const lg_color_pair *pair)
{
    return lg_changed(table, LG_COARSE_SIZE, lg_gains_apply(g, lg_color_of(pair->before)));
}

static double dot(lg_rgb a, lg_rgb b)
{
    return a.r * b.r + a.g * b.g + a.b * b.b;
}

static void measure(const problem *p, int index, const float *table, lg_coarse_picture *picture)
{
    double total = 0, weights = 0;
    for (int k = 0; k < count_probes(p, index); k++) {
        const lg_color_pair *pair = &p->sets[index].pairs[k];
        const lg_rgb gap =
            lg_rgb_add_scaled(lg_color_of(pair->after), predict(table, &picture->gains, pair), -1);
        const double weight = lg_pair_weight(&picture->gains, pair);
        total += weight * dot(gap, gap);
        weights += weight;
    }
    picture->error = (float)(total / weights);
}

/* Pixels that are far worse than their picture's mean, as under a watermark, count for little. */
static double robust_weight(const lg_coarse_picture *picture, const lg_color_pair *pair, lg_rgb got)
{
    const double scale = 2 * picture->error + 1e-3;
    return lg_pair_weight(&picture->gains, pair) * scale /
           (scale + lg_squared_distance(got, lg_color_of(pair->after)));
}

/* A Gauss-Newton step, which with `exposure_only` is the same for all channels. */
static void improve_gains(const problem *p, int index, const float *table, bool exposure_only,
                          lg_coarse_picture *picture)
{
    lg_gains *g = &picture->gains;
    const lg_light_curve *curve = &p->sets[index].curve;
    lg_gains nudged[3] = {*g, *g, *g};
    for (int c = 0; c < 3; c++)
        lg_gains_set(&nudged[c], curve, c, g->stops[c] + NUDGE);
    double matrix[9] = {0}, step[3] = {0};
    for (int k = 0; k < count_probes(p, index); k++) {
        const lg_color_pair *pair = &p->sets[index].pairs[k];
        const lg_rgb now = predict(table, g, pair);
        const lg_rgb gap = lg_rgb_add_scaled(lg_color_of(pair->after), now, -1);
        const double weight = robust_weight(picture, pair, now);
        lg_rgb slopes[3];
        for (int c = 0; c < 3; c++) {
            slopes[c] = lg_rgb_add_scaled(predict(table, &nudged[c], pair), now, -1);
            step[c] += weight * dot(slopes[c], gap) / NUDGE;
            for (int d = 0; d <= c; d++)
                matrix[3 * c + d] += weight * dot(slopes[c], slopes[d]) / (NUDGE * NUDGE);
        }
    }
    /* What the look ignores, as one in black and white does colour, stays at 0. */
    const double pull = 2e-3 * (matrix[0] + matrix[4] + matrix[8]) / 3 + 1e-6;
    for (int c = 0; c < 3; c++) {
        matrix[4 * c] += 10 * pull;
        step[c] -= pull * g->stops[c];
    }
    if (exposure_only) {
        const double sum =
            matrix[0] + matrix[4] + matrix[8] + 2 * (matrix[3] + matrix[6] + matrix[7]);
        step[0] = step[1] = step[2] = (step[0] + step[1] + step[2]) / sum;
    } else if (!lg_cholesky_solve(matrix, 3, step)) {
        return;
    }
    for (int c = 0; c < 3; c++) {
        const float stops = g->stops[c] + (float)fmin(fmax(step[c], -0.7), 0.7);
        lg_gains_set(g, curve, c, lg_min(lg_max(stops, -MOST_STOPS), MOST_STOPS));
    }
}

static float median_stops(const problem *p, int channel)
{
    for (int i = 0; i < p->count; i++)
        p->scratch[i] = p->pictures[i].gains.stops[channel];
    const float upper = lg_median(p->scratch, p->count);
    return (upper + p->scratch[(p->count - 1) / 2]) / 2;
}

static float deviation(const lg_coarse_picture *picture, const float *from)
{
    float most = 0;
    for (int c = 0; c < 3; c++)
        most = lg_max(most, fabsf(picture->gains.stops[c] - from[c]));
    return most;
}

/* A weighted mean, by Tukey's biweight about the median: one picture that was badly exposed must
 * not shift the look. Its channels share a weight, or it would tint the look instead. */
static void find_typical_stops(const problem *p, float typical[3])
{
    const float median[3] = {median_stops(p, 0), median_stops(p, 1), median_stops(p, 2)};
    for (int i = 0; i < p->count; i++)
        p->scratch[i] = deviation(&p->pictures[i], median);
    const float usual = lg_median(p->scratch, p->count);
    const float bounded = lg_min(lg_max(REACH * usual, LEAST_REACH), MOST_REACH);
    const float reach = lg_max(bounded, 2 * usual); /* so that half of them always count */
    double sums[3] = {0}, weights = 0;
    for (const lg_coarse_picture *at = p->pictures; at < p->pictures + p->count; at++) {
        const float u = deviation(at, median) / reach, near = lg_max(1 - u * u, 0);
        const double weight = lg_coarse_weight(at) * near * near;
        for (int c = 0; c < 3; c++)
            sums[c] += weight * at->gains.stops[c];
        weights += weight;
    }
    for (int c = 0; c < 3; c++)
        typical[c] = (float)(sums[c] / weights);
}

/* A gain that most pictures share belongs to the look. Returns the most that any has moved. */
static float move_gains(const problem *p, const float *table, int round)
{
    for (int i = 0; i < p->count; i++)
        improve_gains(p, i, table, round < EXPOSURE_ROUNDS, &p->pictures[i]);
    float typical[3], most = 0;
    find_typical_stops(p, typical);
    const float momentum = round > EXPOSURE_ROUNDS + 1 ? MOMENTUM : 0;
    for (int i = 0; i < p->count; i++) {
        lg_gains *g = &p->pictures[i].gains;
        for (int c = 0; c < 3; c++) {
            const float stops = g->stops[c] - typical[c], moved = stops - p->last_stops[i][c];
            lg_gains_set(g, &p->sets[i].curve, c, stops + momentum * moved);
            p->last_stops[i][c] = stops;
            most = lg_max(most, fabsf(moved));
        }
    }
    return most;
}

/* `table` is the last round's, or NULL. */
static void fill_bins(problem *p, const float *table)
{
    lg_bins_clear(&p->bins);
    for (int i = 0; i < p->count; i++) {
        const lg_coarse_picture *picture = &p->pictures[i];
        const int probes = count_probes(p, i);
        for (const lg_color_pair *pair = p->sets[i].pairs; pair < p->sets[i].pairs + probes;
             pair++) {
            const lg_rgb x = lg_gains_apply(&picture->gains, lg_color_of(pair->before));
            const double weight =
                table ? robust_weight(picture, pair, lg_changed(table, LG_COARSE_SIZE, x))
                      : pair->weight;
            lg_bins_add(&p->bins, pair->fold, x, lg_color_of(pair->after),
                        weight * lg_coarse_weight(picture) / probes);
        }
    }
}

static lg_status solve(problem *p, int left_out, float smoothing, float *table, lg_error *error)
{
    LG_TRY(lg_bins_make_cloud(&p->bins, left_out, &p->cloud, error));
    return lg_solve(LG_DEVICE_CPU, p->cpu_level, &p->cloud, smoothing, LG_COARSE_SIZE, table,
                    error);
}

/* The table starts stiff, or it would learn each picture's colours apart and leave no gain. It ends
 * softer for log and HDR, whose looks bend far more. */
static float smoothing_in(const problem *p, int round)
{
    return lg_max(1e-2f * exp2f((float)-round), p->sets->is_sdr ? 2e-5f : 3e-7f);
}

static lg_status cross_validate(problem *p, lg_coarse_fit *fit, lg_error *error)
{
    float table[sizeof fit->table / sizeof *fit->table];
    for (int fold = 0; fold < LG_FOLDS; fold++) {
        LG_TRY(solve(p, fold, smoothing_in(p, MOST_ROUNDS), table, error));
        for (int i = 0; i < p->count; i++) {
            lg_coarse_picture held_out = p->pictures[i];
            if (p->sets[i].pairs->fold != fold)
                continue;
            for (int step = 0; step < 4; step++)
                improve_gains(p, i, table, false, &held_out);
            measure(p, i, table, &held_out);
            fit->held_out_error += log(held_out.error + 1e-5) / p->count;
        }
    }
    return LG_OK;
}

static lg_status alternate(problem *p, lg_coarse_fit *fit, bool balances, lg_error *error)
{
    for (int i = 0; i < p->count; i++)
        for (int c = 0; c < 3; c++)
            lg_gains_set(&p->pictures[i].gains, &p->sets[i].curve, c, 0);
    const int first = balances ? 0 : MOST_ROUNDS - 3;
    bool settled = false;
    for (int round = first;; round++) {
        const float smoothing = smoothing_in(p, round);
        fill_bins(p, round > first ? fit->table : NULL);
        LG_TRY(solve(p, LG_FOLDS, smoothing, fit->table, error));
        for (int i = 0; i < p->count; i++)
            measure(p, i, fit->table, &p->pictures[i]);
        if (settled || round == MOST_ROUNDS - 1)
            return LG_OK;
        settled = balances && move_gains(p, fit->table, round) < SETTLED &&
                  smoothing == smoothing_in(p, MOST_ROUNDS);
    }
}

lg_status lg_coarse_solve(lg_coarse_fit *fit, const lg_color_pairs *sets, int count,
                          lg_coarse_options options, lg_error *error)
{
    *fit = (lg_coarse_fit){.pictures = calloc(count, sizeof *fit->pictures)};
    if (!fit->pictures)
        return lg_fail_memory(error);
    const int probes = (int)fmin(fmax((double)PROBES / count, LEAST_PROBES), MOST_PROBES);
    problem p = {sets, count, probes, options.cpu_level, .pictures = fit->pictures};
    p.scratch = malloc(count * sizeof *p.scratch);
    p.last_stops = calloc(count, sizeof *p.last_stops);
    lg_status status = p.scratch && p.last_stops ? lg_bins_create(&p.bins, BIN_SIDE, error)
                                                 : lg_fail_memory(error);
    if (status == LG_OK)
        status = alternate(&p, fit, options.balances, error);
    if (status == LG_OK && options.validates)
        status = cross_validate(&p, fit, error);
    lg_bins_free(&p.bins);
    free(p.cloud.colors);
    free(p.scratch);
    free(p.last_stops);
    return status;
}
