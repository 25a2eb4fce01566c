/* The two sets' mean summaries differ by a grade, and by what the pictures happen to show. The
 * second part is noise, whose covariance is seen within each set and which shrinks with the number
 * of scenes. Generalised least squares then finds the grade, under a prior that grades are mild. So
 * a few scenes move little, and what content varies most, such as mean brightness, counts least. */
#include "fit/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/cholesky.h"
#include "base/error.h"
#include "fit/controls.h"
#include "fit/palette.h"
#include "fit/summary.h"
#include "fit/table.h"

enum {
    VALUES = LG_SUMMARY_VALUES,
    PIXELS = LG_SUMMARY_PIXELS,
    CONTROLS = LG_GRADE_CONTROLS,
    ROUNDS = 4,
    /* How many scenes' worth of evidence the usual variances and correlations count for. */
    USUAL_VARIANCE_SCENES = 6,
    USUAL_CORRELATION_SCENES = 20
};

#define NUDGE 0.3f /* of a control, for derivatives */

#define CHANCE_INTERSECTION 0.35 /* of palettes, up to which pictures are unrelated */
#define SCENE_INTERSECTION 0.55  /* which views of one scene reach */

typedef struct picture {
    lg_rgb pixels[PIXELS];
    lg_palette palette;
    double summary[VALUES]; /* with the grade so far, if it is a source */
    double weight;          /* 1, shared among the pictures of a scene */
} picture;

typedef struct set {
    int count;
    picture *pictures;
    double scenes, mean[VALUES];
} set;

static lg_rgb clamp(lg_rgb x)
{
    return (lg_rgb){lg_saturate(x.r), lg_saturate(x.g), lg_saturate(x.b)};
}

/* ---- The sets ---- */

typedef struct graded_pixel {
    lg_rgb after, before;
} graded_pixel;

static int compare_brightness(const void *a, const void *b)
{
    const float first = lg_brightness(*(const lg_rgb *)a),
                second = lg_brightness(*(const lg_rgb *)b);
    return (first > second) - (first < second);
}

static void take_picture(picture *p, const lg_raster *r)
{
    for (int k = 0; k < PIXELS; k++) { /* a lattice that spreads evenly at any aspect */
        const int x = (int)(fmod(k * 0.6180339887, 1) * r->width), y = k * r->height / PIXELS;
        const int i = y * r->width + x;
        p->pixels[k] = lg_rgb_scale((lg_rgb){r->planes[0][i], r->planes[1][i], r->planes[2][i]},
                                    1 / LG_RASTER_WHITE);
    }
    qsort(p->pixels, PIXELS, sizeof *p->pixels, compare_brightness);
    lg_summarize(p->summary, p->pixels);
    lg_palette_take(&p->palette, p->pixels);
}

/* Near 1 for frames of one shot, and near 0 for unrelated photos. Many of those have much the same
 * summary, so the palettes must agree too. */
static double likeness(const picture *a, const picture *b)
{
    double distance = 0;
    for (int v = 0; v < VALUES; v++)
        distance += pow((a->summary[v] - b->summary[v]) / lg_usual_deviation(v), 2) / VALUES;
    const double shared = lg_palette_intersection(&a->palette, &b->palette);
    const double related =
        (shared - CHANCE_INTERSECTION) / (SCENE_INTERSECTION - CHANCE_INTERSECTION);
    return exp(-pow(distance / 0.35, 2)) * lg_saturate((float)related);
}

/* Blank frames are passed over, unless there is nothing else. */
static void take_set(set *s, const lg_thumbnail_set *from)
{
    for (int i = 0; i < from->count; i++)
        if (from->thumbnails[i]->keypoints.count || (!s->count && i == from->count - 1))
            take_picture(&s->pictures[s->count++], &from->thumbnails[i]->raster);
    double alike[LG_MAX_MATCH_PICTURES] = {0};
    for (int i = 0; i < s->count; i++) {
        for (int j = 0; j < i; j++) {
            const double mutual = likeness(&s->pictures[i], &s->pictures[j]);
            alike[i] += mutual;
            alike[j] += mutual;
        }
        alike[i] += 1; /* its likeness to itself */
    }
    for (int i = 0; i < s->count; i++)
        s->scenes += s->pictures[i].weight = 1 / alike[i];
}

static void find_mean(set *s)
{
    for (int v = 0; v < VALUES; v++) {
        s->mean[v] = 0;
        for (const picture *p = s->pictures; p < s->pictures + s->count; p++)
            s->mean[v] += p->weight * p->summary[v] / s->scenes;
    }
}

/* ---- Solving ---- */

/* Summarises a source as graded, and adds `share` of how each control would change that. */
static void linearize(picture *p, const double settings[CONTROLS], double share,
                      double slopes[CONTROLS][VALUES], lg_rgb (*scratch)[PIXELS])
{
    graded_pixel graded[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        graded[i] = (graded_pixel){lg_controls_apply(settings, p->pixels[i]), p->pixels[i]};
    qsort(graded, PIXELS, sizeof *graded, compare_brightness);
    for (int i = 0; i < PIXELS; i++) {
        lg_rgb effects[CONTROLS];
        lg_controls_effects(effects, graded[i].before);
        for (int k = 0; k < CONTROLS; k++)
            scratch[k][i] = clamp(lg_rgb_add_scaled(graded[i].after, effects[k], NUDGE));
        scratch[CONTROLS][i] = clamp(graded[i].after);
    }
    lg_summarize(p->summary, scratch[CONTROLS]);
    for (int k = 0; k < CONTROLS; k++) {
        double nudged[VALUES];
        lg_summarize(nudged, scratch[k]);
        for (int v = 0; v < VALUES; v++)
            slopes[k][v] += share * (nudged[v] - p->summary[v]) / NUDGE;
    }
}

/* The covariance of the difference between the sets' means, if they had the same grade. */
static void find_noise(double noise[VALUES][VALUES], const set sets[2])
{
    double scatter[VALUES][VALUES] = {0}, deviations[VALUES], freedom = -2, scale = 0;
    for (const set *s = sets; s < sets + 2; s++) {
        freedom += s->scenes;
        scale += (1 + 3 / s->scenes) / s->scenes; /* more, for a few, since content has outliers */
        for (const picture *p = s->pictures; p < s->pictures + s->count; p++)
            for (int v = 0; v < VALUES; v++)
                for (int w = 0; w <= v; w++)
                    scatter[v][w] +=
                        p->weight * (p->summary[v] - s->mean[v]) * (p->summary[w] - s->mean[w]);
    }
    for (int v = 0; v < VALUES; v++) {
        deviations[v] =
            sqrt((scatter[v][v] + USUAL_VARIANCE_SCENES * pow(lg_usual_deviation(v), 2)) /
                 (freedom + USUAL_VARIANCE_SCENES));
        for (int w = 0; w <= v; w++) {
            const double usual = lg_usual_correlation(v, w) * deviations[v] * deviations[w];
            noise[v][w] = scale * (scatter[v][w] + USUAL_CORRELATION_SCENES * usual) /
                          (freedom + USUAL_CORRELATION_SCENES);
        }
    }
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

typedef struct estimate {
    double settings[CONTROLS];
    double precision[CONTROLS * CONTROLS]; /* the Cholesky factor of their inverse covariance */
    lg_rgb scratch[CONTROLS + 1][PIXELS];
} estimate;

/* A Gauss-Newton step. Both matrices are a positive definite prior plus squares, so they factor. */
static void improve(estimate *e, set sets[2])
{
    double slopes[CONTROLS][VALUES] = {0}, noise[VALUES][VALUES] = {0}, gap[VALUES];
    for (picture *p = sets[0].pictures; p < sets[0].pictures + sets[0].count; p++)
        linearize(p, e->settings, p->weight / sets[0].scenes, slopes, e->scratch);
    find_mean(&sets[0]);
    find_mean(&sets[1]);
    for (int v = 0; v < VALUES; v++) {
        gap[v] = sets[1].mean[v] - sets[0].mean[v];
        for (int k = 0; k < CONTROLS; k++)
            gap[v] += slopes[k][v] * e->settings[k];
    }
    find_noise(noise, sets);
    lg_cholesky_factor((double *)noise, VALUES);
    lg_cholesky_whiten((double *)noise, VALUES, gap);
    for (int k = 0; k < CONTROLS; k++) {
        lg_cholesky_whiten((double *)noise, VALUES, slopes[k]);
        e->settings[k] = dot(slopes[k], gap, VALUES);
        for (int j = 0; j <= k; j++)
            e->precision[k * CONTROLS + j] = (j == k) + dot(slopes[k], slopes[j], VALUES);
    }
    lg_cholesky_solve(e->precision, CONTROLS, e->settings);
}

/* The share of the prior's doubt about the sources' colours that the evidence has removed. */
static float find_trust(const estimate *e, const set *sources)
{
    double before = 0, after = 0;
    for (const picture *p = sources->pictures; p < sources->pictures + sources->count; p++) {
        for (int i = 32; i < PIXELS; i += 64) {
            lg_rgb effects[CONTROLS];
            lg_controls_effects(effects, p->pixels[i]);
            for (int c = 0; c < 3; c++) {
                double row[CONTROLS];
                for (int k = 0; k < CONTROLS; k++)
                    row[k] = c == 0 ? effects[k].r : c == 1 ? effects[k].g : effects[k].b;
                before += dot(row, row, CONTROLS);
                lg_cholesky_whiten(e->precision, CONTROLS, row);
                after += dot(row, row, CONTROLS);
            }
        }
    }
    return (float)(1 - sqrt(after / before));
}

static lg_status make_lut(const double settings[CONTROLS], int size, lg_lut **lut, lg_error *error)
{
    const int count = size * size * size;
    float *changes = calloc(count, sizeof(float[3]));
    if (!changes)
        return lg_fail_memory(error);
    lg_controls_add_to_table(settings, changes, size);
    const lg_status status = lg_lut_of_changes(changes, size, (lg_trend){0.5f, 1}, lut, error);
    free(changes);
    return status;
}

lg_status lg_match_statistics(const lg_thumbnail_set from[2], int size, lg_lut **lut,
                              lg_match_report *report, lg_error *error)
{
    picture *pictures = malloc(((size_t)from[0].count + from[1].count) * sizeof *pictures);
    estimate *e = calloc(1, sizeof *e);
    lg_status status = pictures && e ? LG_OK : lg_fail_memory(error);
    if (status == LG_OK) {
        set sets[2] = {{.pictures = pictures}, {.pictures = pictures + from[0].count}};
        take_set(&sets[0], &from[0]);
        take_set(&sets[1], &from[1]);
        for (int round = 0; round < ROUNDS; round++)
            improve(e, sets);
        report->trust = find_trust(e, &sets[0]);
        report->source_scenes = (int)lround(sets[0].scenes);
        report->reference_scenes = (int)lround(sets[1].scenes);
        status = make_lut(e->settings, size, lut, error);
    }
    free(pictures);
    free(e);
    return status;
}
