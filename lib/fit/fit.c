/* Fits one LUT to pairs of pictures. A coarse fit balances and weighs the pictures, and a finer one
 * their pixels. Cross-validation then chooses the smoothing, and the final table is solved from all
 * the folds. */
#include "fit/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "fit/controls.h"
#include "fit/median.h"
#include "fit/table.h"

enum {
    ALL_FOLDS = LG_FOLDS, /* in place of the fold to leave out */
    COLOR_PAIRS = 1000000,
    BIN_SIDE = 48,
    TRIAL_SIZE = 17, /* at most, while the smoothing is chosen */
    TRIAL_VALUES = 3 * TRIAL_SIZE * TRIAL_SIZE * TRIAL_SIZE,
    SMOOTHING_STEPS = 4, /* at most, either way from the middle */
    GAP_SAMPLES = 501
};

#define MIDDLE_SMOOTHING 2.4e-6f
#define SMOOTHING_FACTOR 7.0f

/* Balances must lower the held-out error by this factor. */
#define WORTHWHILE 0.95

typedef struct workspace {
    lg_fitting fit;
    lg_bins bins;
    /* Each of these is without that fold. A cloud holds what its controls leave unexplained. */
    double controls[LG_FOLDS + 1][LG_GRADE_CONTROLS];
    lg_cloud clouds[LG_FOLDS + 1];
    lg_trend trend;
    double errors[LG_FOLDS]; /* of the smoothing on trial */
    lg_error failures[LG_FOLDS + 1];
} workspace;

static lg_status solve(const workspace *w, int left_out, float smoothing, int size, float *table,
                       lg_error *error)
{
    LG_TRY(lg_solve(w->fit.options.device, w->fit.options.cpu_level, &w->clouds[left_out],
                    smoothing, size, table, error));
    if (w->fit.tuning.ridge > 0)
        lg_controls_add_to_table(w->controls[left_out], table, size);
    return LG_OK;
}

static lg_status make_cloud(workspace *w, int left_out, lg_error *error)
{
    lg_cloud *cloud = &w->clouds[left_out];
    LG_TRY(lg_bins_make_cloud(&w->bins, left_out, cloud, error));
    if (left_out == ALL_FOLDS)
        w->trend = lg_trend_of(cloud);
    if (w->fit.tuning.ridge > 0)
        lg_controls_fit(w->controls[left_out], cloud, w->fit.tuning.ridge);
    return LG_OK;
}

/* ---- Balancing and weighing ---- */

/* The coarse fit without balances, and with them. */
typedef struct rivals {
    const lg_fitting *fitting;
    int count;
    lg_coarse_fit fits[2];
    lg_error failures[2];
} rivals;

static void solve_rival(void *context, int balances)
{
    rivals *r = context;
    const lg_fitting *f = r->fitting;
    const lg_coarse_options how = {f->options.cpu_level, balances, .validates = r->count > 1};
    (void)lg_coarse_solve(&r->fits[balances], f->sets, f->count, how, &r->failures[balances]);
}

static lg_status balance(lg_fitting *f, lg_error *error)
{
    rivals r = {f, .count = f->options.balances && f->count > 1 ? 2 : 1};
    lg_parallel_run(&f->options.parallel, solve_rival, &r, r.count);
    f->balanced =
        r.count > 1 && r.fits[1].held_out_error < r.fits[0].held_out_error + log(WORTHWHILE);
    f->coarse = r.fits[f->balanced];
    free(r.fits[!f->balanced].pictures);
    return lg_first_failure(r.failures, r.count, error);
}

static float squared_gap(const lg_gains *gains, const lg_color_pair *pair, const float *table)
{
    return lg_squared_distance(
        lg_changed(table, TRIAL_SIZE, lg_gains_apply(gains, lg_color_of(pair->before))),
        lg_color_of(pair->after));
}

/* With a first `table`, pixels far from it count for little: a watermark, a retouched spot, or
 * something that moved. That is Cauchy's loss, on the scale of the picture's median error. */
static void fill_bins(workspace *w, const float *table)
{
    lg_bins_clear(&w->bins);
    for (int i = 0; i < w->fit.count; i++) {
        const lg_color_pairs *set = &w->fit.sets[i];
        const lg_coarse_picture *picture = &w->fit.coarse.pictures[i];
        float gaps[GAP_SAMPLES];
        const int samples = !table ? 0 : set->count < GAP_SAMPLES ? set->count : GAP_SAMPLES;
        for (int k = 0; k < samples; k++)
            gaps[k] = squared_gap(&picture->gains, &set->pairs[k], table);
        const float scale = table ? 9 * lg_median(gaps, samples) + 3 * 0.015f * 0.015f : 0;
        const double each = lg_coarse_weight(picture) / set->count;
        for (const lg_color_pair *pair = set->pairs; pair < set->pairs + set->count; pair++) {
            const float trust =
                table ? scale / (scale + squared_gap(&picture->gains, pair, table)) : 1;
            lg_bins_add(
                &w->bins, pair->fold, lg_gains_apply(&picture->gains, lg_color_of(pair->before)),
                lg_color_of(pair->after), each * lg_pair_weight(&picture->gains, pair) * trust);
        }
    }
}

static lg_status make_clouds(workspace *w, lg_error *error)
{
    float table[TRIAL_VALUES];
    fill_bins(w, NULL);
    LG_TRY(make_cloud(w, ALL_FOLDS, error));
    LG_TRY(solve(w, ALL_FOLDS, w->fit.tuning.first_smoothing, TRIAL_SIZE, table, error));
    fill_bins(w, table);
    for (int fold = 0; fold <= ALL_FOLDS; fold++)
        LG_TRY(make_cloud(w, fold, error));
    return LG_OK;
}

/* ---- Cross-validation ---- */

static void try_fold(void *context, int fold)
{
    workspace *w = context;
    const int size = w->fit.options.size < TRIAL_SIZE ? w->fit.options.size : TRIAL_SIZE;
    float table[TRIAL_VALUES];
    if (solve(w, fold, w->fit.smoothing, size, table, &w->failures[fold]) == LG_OK)
        w->errors[fold] = lg_bins_error(&w->bins, fold, table, size);
}

/* The final table goes first, since it may be the largest. */
static void solve_in_full(void *context, int item)
{
    workspace *w = context;
    const int fold = ALL_FOLDS - item,
              size = item ? w->fit.tuning.scored_size : w->fit.options.size;
    (void)solve(w, fold, w->fit.smoothing, size, w->fit.tables[fold], &w->failures[item]);
}

static lg_status run(workspace *w, void (*work)(void *, int), int count, lg_error *error)
{
    const lg_fit_options *options = &w->fit.options;
    const lg_parallel alone = {NULL, NULL}; /* the CUDA context is this thread's */
    lg_parallel_run(options->device == LG_DEVICE_CPU ? &options->parallel : &alone, work, w, count);
    return lg_first_failure(w->failures, count, error);
}

static lg_status try_smoothing(workspace *w, float smoothing, double *total, lg_error *error)
{
    w->fit.smoothing = smoothing;
    LG_TRY(run(w, try_fold, LG_FOLDS, error));
    *total = 0;
    for (int fold = 0; fold < LG_FOLDS; fold++)
        *total += w->errors[fold];
    return LG_OK;
}

/* Walks from the middle of the range to the strongest smoothing whose error is about the least. */
static lg_status choose_smoothing(workspace *w, lg_error *error)
{
    const double tolerance = w->fit.tuning.tolerance;
    float best = MIDDLE_SMOOTHING;
    double least, total;
    LG_TRY(try_smoothing(w, best, &least, error));
    for (int step = 0; step < SMOOTHING_STEPS; step++) {
        LG_TRY(try_smoothing(w, best * SMOOTHING_FACTOR, &total, error));
        if (!(total <= tolerance * least))
            break;
        best = w->fit.smoothing;
        least = fmin(least, total);
    }
    for (int step = 0; step < SMOOTHING_STEPS && best <= MIDDLE_SMOOTHING; step++) {
        LG_TRY(try_smoothing(w, best / SMOOTHING_FACTOR, &total, error));
        if (!(tolerance * total < least))
            break;
        best = w->fit.smoothing;
        least = total;
    }
    w->fit.smoothing = best;
    return LG_OK;
}

/* ---- The whole ---- */

static lg_status fit(workspace *w, lg_lut **lut, lg_fit_report *report, lg_error *error)
{
    lg_fitting *f = &w->fit;
    const int size = f->options.size;
    for (int fold = 0; fold <= ALL_FOLDS; fold++) {
        f->tables[fold] = malloc(sizeof(float[3]) * size * size * size);
        if (!f->tables[fold])
            return lg_fail_memory(error);
    }
    LG_TRY(lg_bins_create(&w->bins, BIN_SIDE, error));
    LG_TRY(balance(f, error));
    LG_TRY(make_clouds(w, error));
    LG_TRY(choose_smoothing(w, error));
    LG_TRY(run(w, solve_in_full, LG_FOLDS + 1, error));
    for (int i = 0; f->options.balances && i < f->count; i++) {
        const float *stops = f->coarse.pictures[i].gains.stops;
        f->options.balances[i] = (lg_balance){stops[1], stops[0] - stops[1], stops[2] - stops[1]};
    }
    if (report) {
        const lg_fit_report ours = lg_fit_evaluate(f);
        LG_TRY(lg_sized_write(report, &ours, sizeof ours, "lg_fit_report", error));
    }
    return lg_lut_of_changes(f->tables[ALL_FOLDS], size, w->trend, lut, error);
}

lg_status lg_fit_color_pairs(const lg_color_pairs *sets, int count, const lg_fit_options *options,
                             lg_fit_tuning tuning, lg_lut **lut, lg_fit_report *report,
                             lg_error *error)
{
    workspace w = {.fit = {sets, count, *options, .tuning = tuning}};
    const lg_status status = fit(&w, lut, report, error);
    for (int fold = 0; fold <= ALL_FOLDS; fold++) {
        free(w.clouds[fold].colors);
        free(w.fit.tables[fold]);
    }
    free(w.fit.coarse.pictures);
    lg_bins_free(&w.bins);
    return status;
}

lg_status lg_fit(lg_example *const *examples, int count, const lg_fit_options *theirs, lg_lut **lut,
                 lg_fit_report *report, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    lg_fit_options options;
    LG_TRY(lg_sized_read(&options, sizeof options, theirs, "lg_fit_options", error));
    LG_TRY(lg_fit_choose_size(&options.size, error));
    /* An edit is exact, so even the first table may follow a sharp look. */
    const lg_fit_tuning tuning = {options.size, .first_smoothing = 5e-8f, .tolerance = 1.01};
    lg_color_pairs *sets;
    lg_status status = lg_color_pairs_of_examples(examples, count, COLOR_PAIRS, &sets, error);
    if (status == LG_OK)
        status = lg_fit_color_pairs(sets, count, &options, tuning, lut, report, error);
    lg_color_pairs_free(sets, count);
    return status;
}
