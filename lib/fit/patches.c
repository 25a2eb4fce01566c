#include "fit/patches.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

enum {
    PATCH = 8,
    MOST_PATCHES = 20, /* a side */
    MOST_SIDE = PATCH * MOST_PATCHES,
    REACH = 5, /* how far a patch may lie from where the alignment puts it */
    SURE_KEYPOINTS = 2 * LG_TELLING_KEYPOINTS, /* prove a view with no distinctive patches */
    LEAST_CONFIRMED = 10,
    LEAST_DISTINCTIVE = 4 /* of those */
};

/* Samples are coarser than the rasters' pixels, which evens out sharpness and chroma resolution. */
#define COARSENESS 1.8
#define FLAT 0.012f /* a patch's deviation, below which it has no structure to go by */
#define CORRELATED 0.9f
#define LEAST_SIMILARITY 0.2f
#define LEAST_SHARE 0.3 /* of the patches with structure, that must be confirmed */

/* Of a distinctive patch, in the direction where it varies least: the RMS step between samples, and
 * that direction's share of the squared steps. */
#define LEAST_STEP 0.01f
#define LEAST_STEP_SHARE 0.1f

typedef struct patch {
    enum {
        DIFFERENT,
        PLAIN, /* in both pictures */
        CONFIRMED
    } verdict;
    int shift; /* from its index in the source to that in the reference */
} patch;

typedef struct comparison {
    int patches, side;
    float planes[2][MOST_SIDE * MOST_SIDE];
    patch grid[MOST_PATCHES][MOST_PATCHES];
} comparison;

/* Normalised correlation, and each patch's deviation. */
static float correlate(const float *a, const float *b, int side, float deviations[2])
{
    float sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int y = 0; y < PATCH; y++) {
        for (int x = 0; x < PATCH; x++) {
            const float u = a[y * side + x] - a[0], v = b[y * side + x] - b[0];
            sum_a += u;
            sum_b += v;
            aa += u * u;
            bb += v * v;
            ab += u * v;
        }
    }
    const float n = PATCH * PATCH;
    deviations[0] = sqrtf(fabsf(aa - sum_a * sum_a / n) / n);
    deviations[1] = sqrtf(fabsf(bb - sum_b * sum_b / n) / n);
    return (ab - sum_a * sum_b / n) / (n * deviations[0] * deviations[1] + 1e-9f);
}

static patch find_patch(const comparison *c, int left, int top)
{
    const int side = c->side;
    const float *a = c->planes[0] + top * side + left, *b = c->planes[1] + top * side + left;
    float deviations[2], best = correlate(a, b, side, deviations);
    if (lg_max(deviations[0], deviations[1]) < FLAT)
        return (patch){.verdict = PLAIN};
    if (best >= 0.97f)
        return (patch){.verdict = CONFIRMED};
    patch found = {.verdict = best >= CORRELATED ? CONFIRMED : DIFFERENT};
    best = lg_max(CORRELATED, 1 - (1 - best) / 2); /* to move, it must halve its misfit */
    for (int y = top < REACH ? -top : -REACH; y <= REACH && top + y + PATCH <= side; y++) {
        for (int x = left < REACH ? -left : -REACH; x <= REACH && left + x + PATCH <= side; x++) {
            const float correlation = correlate(a, b + y * side + x, side, deviations);
            if (correlation > best) {
                best = correlation;
                found = (patch){CONFIRMED, y * side + x};
            }
        }
    }
    return found;
}

/* Any sky correlates with another, and any horizon, since each varies in one direction only. This
 * is Shi and Tomasi's test for two directions: the structure tensor's lesser eigenvalue. */
static bool is_distinctive(const float *a, int side)
{
    float xx = 0, yy = 0, xy = 0;
    for (int y = 0; y < PATCH - 1; y++) {
        for (const float *p = a + y * side; p < a + y * side + PATCH - 1; p++) {
            const float dx = (p[1] - p[0] + p[side + 1] - p[side]) / 2,
                        dy = (p[side] - p[0] + p[side + 1] - p[1]) / 2;
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }
    const float least = (xx + yy) / 2 - hypotf((xx - yy) / 2, xy);
    return least >= LEAST_STEP * LEAST_STEP * (PATCH - 1) * (PATCH - 1) &&
           least >= LEAST_STEP_SHARE * (xx + yy);
}

static bool are_enough(const int counts[CONFIRMED + 1], int least)
{
    return counts[CONFIRMED] >= least &&
           counts[CONFIRMED] >= LEAST_SHARE * (counts[CONFIRMED] + counts[DIFFERENT]);
}

static bool find_patches(comparison *c)
{
    int counts[CONFIRMED + 1] = {0};
    for (int y = 0; y < c->patches; y++) {
        for (int x = 0; x < c->patches; x++) {
            c->grid[y][x] = find_patch(c, x * PATCH, y * PATCH);
            counts[c->grid[y][x].verdict]++;
        }
    }
    return are_enough(counts, LEAST_CONFIRMED);
}

static bool do_distinctive_patches_agree(const comparison *c)
{
    int counts[CONFIRMED + 1] = {0};
    for (int y = 0; y < c->patches; y++)
        for (int x = 0; x < c->patches; x++)
            counts[c->grid[y][x].verdict] +=
                is_distinctive(c->planes[0] + (y * c->side + x) * PATCH, c->side);
    return are_enough(counts, LEAST_DISTINCTIVE);
}

/* A plain patch, such as one of sky, is believed unless those around it tend to differ. */
static bool is_usable(const comparison *c, int x, int y)
{
    int counts[CONFIRMED + 1] = {0};
    for (int j = y - (y > 0); j <= y + 1 && j < c->patches; j++)
        for (int i = x - (x > 0); i <= x + 1 && i < c->patches; i++)
            counts[c->grid[j][i].verdict]++;
    return c->grid[y][x].verdict == CONFIRMED ||
           (c->grid[y][x].verdict == PLAIN && counts[DIFFERENT] <= counts[CONFIRMED] + 1);
}

static lg_status gather(lg_shared_view *view, comparison *c, const lg_raster *const rasters[2],
                        const lg_overlap *overlap, lg_error *error)
{
    const int side = c->side, area = side * side;
    lg_example *e = view->example = lg_example_allocate(side, true);
    view->mask = malloc(area * sizeof *view->mask);
    if (!e || !view->mask)
        return lg_fail_memory(error);
    for (int i = 0; i < area; i++)
        view->mask[i] = is_usable(c, i % side / PATCH, i / side / PATCH);
    for (int channel = 0; channel < 3; channel++) {
        for (int p = 0; p < 2; p++)
            lg_raster_warp(c->planes[p], side, side, rasters[p], channel, &overlap->parts[p]);
        for (int i = 0; i < area; i++) {
            const int partner = i + c->grid[i / side / PATCH][i % side / PATCH].shift;
            e->before[i].rgb[channel] = lg_example_code(c->planes[0][i]);
            e->after[i].rgb[channel] = lg_example_code(c->planes[1][partner]);
        }
    }
    return LG_OK;
}

lg_status lg_shared_view_find(lg_shared_view *view, const lg_thumbnail *source,
                              const lg_thumbnail *reference, int agreement, lg_error *error)
{
    *view = (lg_shared_view){0};
    lg_overlap overlap;
    LG_TRY(lg_thumbnail_align(source, reference, &overlap, error));
    if (overlap.similarity < LEAST_SIMILARITY)
        return LG_OK;
    comparison *c = malloc(sizeof *c);
    if (!c)
        return lg_fail_memory(error);
    const double samples = sqrt(overlap.width * overlap.height) / COARSENESS;
    c->patches = (int)fmin(ceil(samples / PATCH), MOST_PATCHES);
    c->side = c->patches * PATCH;
    const lg_raster *const rasters[2] = {&source->raster, &reference->raster};
    for (int p = 0; p < 2; p++)
        lg_raster_warp(c->planes[p], c->side, c->side, rasters[p], LG_GREY, &overlap.parts[p]);
    const bool is_shared =
        find_patches(c) && (agreement >= SURE_KEYPOINTS || do_distinctive_patches_agree(c));
    const lg_status status = is_shared ? gather(view, c, rasters, &overlap, error) : LG_OK;
    free(c);
    return status;
}

void lg_shared_view_free(lg_shared_view *view)
{
    lg_example_destroy(view->example);
    free(view->mask);
    *view = (lg_shared_view){0};
}
