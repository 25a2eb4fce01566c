/* Knots are even over the domain, sparse far beyond it, and denser where the grey ramp bends. They
 * are chosen on a scale on which the domain is 0 to 1. */
#include "resample/knots.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "resample/resample.h"

enum {
    EVEN_KNOTS = 33,
    ALL_KNOTS = 65,
    LARGEST_OWN_GRID = 129,
    OCTAVE = 32, /* candidates in each */
    LEAST_OCTAVE = -14,
    MOST_OCTAVE = 6,
    PER_SIGN = (MOST_OCTAVE - LEAST_OCTAVE) * OCTAVE + 1,
    CANDIDATES = 2 * PER_SIGN + 1
};

/* Each of these is a candidate, as are the even knots. */
static const float below[] = {-4, -0.5f, -0.125f}, above[] = {1.125f, 1.5f, 3, 8, 64};

typedef struct ramp {
    float inputs[CANDIDATES], rgb[CANDIDATES][3];
    bool chosen[CANDIDATES];
} ramp;

/* Floats with few bits, which a half-domain shaper holds exactly. */
static float candidate(int index)
{
    const int step = abs(index - PER_SIGN) - 1;
    const float size =
        step < 0 ? 0 : ldexpf(1 + (float)(step % OCTAVE) / OCTAVE, LEAST_OCTAVE + step / OCTAVE);
    return index < PER_SIGN ? -size : size;
}

static int fixed_knots(int even, float *knots)
{
    int count = 0;
    for (size_t i = 0; i < sizeof below / sizeof *below; i++)
        knots[count++] = below[i];
    for (int i = 0; i < even; i++)
        knots[count++] = (float)i / (float)(even - 1);
    for (size_t i = 0; i < sizeof above / sizeof *above; i++)
        knots[count++] = above[i];
    return count;
}

/* By how much a line between two knots misses a candidate, as CLF measures errors. */
static double miss(const ramp *r, int from, int at, int to)
{
    const double part = (r->inputs[at] - r->inputs[from]) / (r->inputs[to] - r->inputs[from]);
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        const double line = r->rgb[from][c] + part * ((double)r->rgb[to][c] - r->rgb[from][c]);
        worst = fmax(worst, fabs(line - r->rgb[at][c]) / fmax(fabsf(r->rgb[at][c]), 0.1));
    }
    /* Beyond the domain a miss counts for less, and a wild one for no more than a bad one. */
    return r->inputs[at] < 0 || r->inputs[at] > 1 ? fmin(0.2 * worst, 0.004) : worst;
}

static void choose_worst(ramp *r)
{
    int worst = -1, from = -1;
    double worst_miss = -1;
    for (int to = 0; to < CANDIDATES; to++) {
        if (!r->chosen[to])
            continue;
        for (int at = from + 1; from >= 0 && at < to; at++) {
            /* Among equals, the middle of the longest gap wins. */
            const double m = miss(r, from, at, to) + 1e-12 * (at - from) * (to - at);
            worst = m > worst_miss ? at : worst;
            worst_miss = fmax(m, worst_miss);
        }
        from = to;
    }
    if (worst >= 0)
        r->chosen[worst] = true;
}

static lg_status add_bends(const lg_look *look, float *knots, int *count, lg_error *error)
{
    ramp *r = calloc(1, sizeof *r);
    if (!r)
        return lg_fail_memory(error);
    for (int i = 0, next = 0; i < CANDIDATES; i++) {
        r->inputs[i] = r->rgb[i][0] = r->rgb[i][1] = r->rgb[i][2] = candidate(i);
        r->chosen[i] = next < *count && r->inputs[i] == knots[next];
        next += r->chosen[i];
    }
    const lg_status status = lg_look_evaluate(look, NULL, *r->rgb, CANDIDATES, error);
    for (int added = *count; added < ALL_KNOTS; added++)
        choose_worst(r);
    *count = 0;
    for (int i = 0; i < CANDIDATES; i++)
        if (r->chosen[i])
            knots[(*count)++] = r->inputs[i];
    free(r);
    return status;
}

lg_status lg_choose_sample_knots(const lg_look *look, const lg_stored_table *table,
                                 lg_sample_knots *knots, lg_error *error)
{
    float unit[LG_MAX_3D_SIZE];
    if (table) {
        const int *size = table->size;
        const bool own_grid =
            size[0] == size[1] && size[0] == size[2] && size[0] <= LARGEST_OWN_GRID;
        knots->count = fixed_knots(own_grid ? size[0] : ALL_KNOTS, unit);
    } else {
        knots->count = fixed_knots(EVEN_KNOTS, unit);
        LG_TRY(add_bends(look, unit, &knots->count, error));
    }
    for (int c = 0; c < 3; c++) {
        const double low = table ? table->domain_min[c] : 0,
                     high = table ? table->domain_max[c] : 1;
        for (int i = 0; i < knots->count; i++)
            knots->inputs[i][c] =
                (float)fmin(fmax(low + (high - low) * unit[i], -LG_LARGEST), LG_LARGEST);
    }
    return LG_OK;
}

/* 2^stops, with as few bits as a candidate. */
static float light_knot(double stops)
{
    const int octave = (int)floor(stops);
    return ldexpf(roundf(OCTAVE * (float)exp2(stops - octave)) / OCTAVE, octave);
}

void lg_choose_light_knots(lg_sample_knots *knots)
{
    enum {
        BELOW = 24,
        ABOVE = ALL_KNOTS - 1 - BELOW,
        DIMMEST = -8, /* stops */
        BRIGHTEST = 10
    };
    knots->count = ALL_KNOTS;
    for (int i = 0; i < ALL_KNOTS; i++) {
        const double part = i < BELOW ? (BELOW - 1.0 - i) / BELOW : (i - BELOW - 1.0) / (ABOVE - 1);
        const float size = i == BELOW ? 0 : light_knot(DIMMEST + part * (BRIGHTEST - DIMMEST));
        knots->inputs[i][0] = knots->inputs[i][1] = knots->inputs[i][2] = i < BELOW ? -size : size;
    }
}
