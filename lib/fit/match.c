/* A look with no pairs. Where the two sets overlap they supply pairs after all, for a fit. Only if
 * they do not is the look left to their statistics. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "fit/fit.h"
#include "fit/outliers.h"
#include "fit/patches.h"
#include "fit/statistics.h"
#include "fit/table.h"

enum {
    MOST_CANDIDATES = 16,
    LONG_SHOTS = 2,           /* candidates that are tried however few keypoints agree */
    MOST_COLOR_PAIRS = 20000, /* of one overlap */
    SCORED_SIZE = 17
};

#define EDGE 0.1f /* two cameras agree on edges far less than a picture and its edit do */

/* In ΔE2000: the error that leaves no trust, and that expected of a colour that no overlap has. */
#define USELESS_ERROR 10.0
#define GUESSED_ERROR 6.0

typedef struct candidate {
    int source, reference, agreement;
    lg_shared_view view;
} candidate;

typedef struct matching {
    lg_thumbnail_set sets[2];
    lg_match_options options;
    int *agreements; /* [sources, references] */
    candidate candidates[MOST_CANDIDATES];
    lg_error failures[MOST_CANDIDATES];
    int count;
} matching;

/* ---- Finding overlaps ---- */

static void screen_source(void *context, int source)
{
    const matching *m = context;
    for (int i = 0; i < m->sets[1].count; i++)
        m->agreements[source * m->sets[1].count + i] =
            lg_thumbnail_agreement(m->sets[0].thumbnails[source], m->sets[1].thumbnails[i], 0);
}

/* The pair that agrees best of those that bring in a new picture, so that the candidates spread
 * over both sets. Its agreement is negative if there is none. */
static candidate next_candidate(const matching *m)
{
    bool used[2][LG_MAX_MATCH_PICTURES] = {{false}};
    for (const candidate *c = m->candidates; c < m->candidates + m->count; c++)
        used[0][c->source] = used[1][c->reference] = true;
    candidate best = {.agreement = -1};
    for (int s = 0, i = 0; s < m->sets[0].count; s++)
        for (int r = 0; r < m->sets[1].count; r++, i++)
            if (!(used[0][s] && used[1][r]) && m->agreements[i] > best.agreement)
                best = (candidate){s, r, .agreement = m->agreements[i]};
    return best;
}

static void examine(void *context, int index)
{
    matching *m = context;
    candidate *c = &m->candidates[index];
    (void)lg_shared_view_find(&c->view, m->sets[0].thumbnails[c->source],
                              m->sets[1].thumbnails[c->reference], c->agreement,
                              &m->failures[index]);
}

static int compare_sources(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    return first->source != second->source ? first->source - second->source
                                           : first->reference - second->reference;
}

static lg_status find_overlaps(matching *m, int *found, lg_error *error)
{
    m->agreements = malloc(sizeof *m->agreements * m->sets[0].count * m->sets[1].count);
    if (!m->agreements)
        return lg_fail_memory(error);
    lg_parallel_run(&m->options.parallel, screen_source, m, m->sets[0].count);
    while (m->count < MOST_CANDIDATES) {
        const candidate next = next_candidate(m);
        if (next.agreement < (m->count < LONG_SHOTS ? 0 : LG_TELLING_KEYPOINTS))
            break;
        m->candidates[m->count++] = next;
    }
    qsort(m->candidates, m->count, sizeof *m->candidates, compare_sources); /* for the folds */
    lg_parallel_run(&m->options.parallel, examine, m, m->count);
    for (const candidate *c = m->candidates; c < m->candidates + m->count; c++)
        *found += c->view.example != NULL;
    return lg_first_failure(m->failures, m->count, error);
}

/* ---- Fitting them ---- */

/* The share of the sources' pixels whose colours the pairs hold too. */
static float find_coverage(const lg_thumbnail_set *sources, const lg_color_pairs *sets, int count)
{
    bool seen[LG_COLOR_CELLS] = {false};
    lg_color_pairs_mark(sets, count, seen);
    double share = 0;
    for (int s = 0; s < sources->count; s++) {
        const lg_raster *r = &sources->thumbnails[s]->raster;
        int covered = 0;
        for (int i = 0; i < r->width * r->height; i++)
            covered += seen[lg_color_cell(
                (lg_pixel){{r->planes[0][i], r->planes[1][i], r->planes[2][i]}})];
        share += (double)covered / (r->width * r->height);
    }
    return (float)(share / sources->count);
}

/* One set for each of the `count` overlaps. Free them even after a failure. */
static lg_status take_color_pairs(const matching *m, int count, lg_color_pairs **sets,
                                  lg_error *error)
{
    *sets = calloc(count, sizeof **sets);
    if (!*sets)
        return lg_fail_memory(error);
    for (int c = 0, i = 0; i < count; c++) {
        const lg_shared_view *view = &m->candidates[c].view;
        if (!view->example)
            continue;
        LG_TRY(lg_color_pairs_take(&(*sets)[i], view->example,
                                   &(lg_pixel_choice){view->mask, MOST_COLOR_PAIRS, EDGE}, i, count,
                                   error));
        i++;
    }
    return LG_OK;
}

/* A frame in a fade or a flash shows the view, but not the look. */
static lg_status drop_strays(matching *m, int *overlaps, lg_error *error)
{
    const int count = *overlaps;
    bool strays[MOST_CANDIDATES] = {false};
    lg_color_pairs *sets;
    lg_status status = take_color_pairs(m, count, &sets, error);
    if (status == LG_OK)
        status = lg_color_pairs_find_strays(sets, count, strays, error);
    for (int c = 0, i = 0; i < count && status == LG_OK; c++) {
        if (m->candidates[c].view.example && strays[i++]) {
            lg_shared_view_free(&m->candidates[c].view);
            --*overlaps;
        }
    }
    lg_color_pairs_free(sets, count);
    return status;
}

static lg_status fit_overlaps(const matching *m, lg_lut **lut, lg_match_report *report,
                              lg_error *error)
{
    const lg_match_options *o = &m->options;
    /* Without their own gains, views that differ in exposure would bend the table. */
    lg_balance balances[MOST_CANDIDATES];
    const lg_fit_options how = {sizeof how,  o->device, o->cpu_level,
                                o->parallel, o->size,   balances};
    const int count = report->overlaps;
    lg_color_pairs *sets;
    lg_status status = take_color_pairs(m, count, &sets, error);
    /* The folds share their errors of blur and parallax, which flatters a table that bends. */
    const lg_fit_tuning tuning = {o->size < SCORED_SIZE ? o->size : SCORED_SIZE,
                                  .first_smoothing = 2e-5f, .tolerance = 1.1, .ridge = 2e-5};
    lg_fit_report scores = {.struct_size = sizeof scores};
    if (status == LG_OK)
        status = lg_fit_color_pairs(sets, count, &how, tuning, lut, &scores, error);
    if (status == LG_OK) {
        const double known = report->coverage = find_coverage(&m->sets[0], sets, count);
        const double expected = known * scores.delta_e + (1 - known) * GUESSED_ERROR;
        report->delta_e = scores.delta_e;
        report->trust = (float)fmax(1 - fmax(expected, scores.delta_e) / USELESS_ERROR, 0);
    }
    lg_color_pairs_free(sets, count);
    return status;
}

/* ---- The whole ---- */

static lg_status check_set(const lg_thumbnail_set *set, const char *name, lg_error *error)
{
    if (!set->thumbnails || set->count < 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "a match needs a %s", name);
    if (set->count > LG_MAX_MATCH_PICTURES)
        return lg_fail(error, LG_ERROR_LIMIT, "there are %d %ss; the limit is %d", set->count, name,
                       LG_MAX_MATCH_PICTURES);
    for (int i = 0; i < set->count; i++)
        if (!set->thumbnails[i])
            return lg_fail(error, LG_ERROR_ARGUMENT, "%s %d is NULL", name, i);
    return LG_OK;
}

static lg_status match(matching *m, lg_lut **lut, lg_match_report *theirs, lg_error *error)
{
    lg_match_report report = {.struct_size = sizeof report};
    LG_TRY(find_overlaps(m, &report.overlaps, error));
    if (report.overlaps >= LG_LEAST_TO_OUTVOTE)
        LG_TRY(drop_strays(m, &report.overlaps, error));
    LG_TRY(report.overlaps ? fit_overlaps(m, lut, &report, error)
                           : lg_match_statistics(m->sets, m->options.size, lut, &report, error));
    return theirs ? lg_sized_write(theirs, &report, sizeof report, "lg_match_report", error)
                  : LG_OK;
}

lg_status lg_match(lg_thumbnail *const *sources, int source_count, lg_thumbnail *const *references,
                   int reference_count, const lg_match_options *options, lg_lut **lut,
                   lg_match_report *report, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    matching m = {.sets = {{sources, source_count}, {references, reference_count}}};
    LG_TRY(lg_sized_read(&m.options, sizeof m.options, options, "lg_match_options", error));
    LG_TRY(lg_fit_choose_size(&m.options.size, error));
    LG_TRY(check_set(&m.sets[0], "source", error));
    LG_TRY(check_set(&m.sets[1], "reference", error));
    const lg_status status = match(&m, lut, report, error);
    for (int i = 0; i < m.count; i++)
        lg_shared_view_free(&m.candidates[i].view);
    free(m.agreements);
    if (status != LG_OK) {
        lg_lut_destroy(*lut);
        *lut = NULL;
    }
    return status;
}
