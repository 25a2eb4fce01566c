#include <stdlib.h>

#include "base/error.h"
#include "invert/tables.h"
#include "math/half.h"

enum {
    LARGEST_HALF = 0x7bff /* its bits */
};

static void reverse(lg_knot *knots, int count)
{
    for (lg_knot *a = knots, *b = knots + count - 1; a < b; a++, b--) {
        const lg_knot swapped = *a;
        *a = *b;
        *b = swapped;
    }
}

/* The first of the highest knots, and the last of the lowest that come before it. */
static bool find_rise(const lg_knot *knots, int count, int *bottom, int *top)
{
    float least = knots[0].out;
    *top = 0;
    for (int i = 1; i < count; i++) {
        least = lg_min(least, knots[i].out);
        *top = knots[i].out > knots[*top].out ? i : *top;
    }
    for (*bottom = *top; *bottom >= 0; --*bottom)
        if (knots[*bottom].out == least)
            return true;
    return false;
}

void lg_knots_invert(lg_knot *knots, int count)
{
    int bottom, top;
    if (!find_rise(knots, count, &bottom, &top)) {
        reverse(knots, count);
        find_rise(knots, count, &bottom, &top);
    }
    for (int i = 0; i < count; i++) {
        if (i < bottom || i > top) {
            knots[i] = knots[i < bottom ? bottom : top];
        } else if (i > bottom && knots[i].out < knots[i - 1].out) {
            /* A dip is skipped. Its last knot moves to where the curve is back at the peak. */
            const lg_knot dip = knots[i], next = knots[i + 1];
            knots[i] = knots[i - 1];
            if (next.out > knots[i].out)
                knots[i].in =
                    (float)(dip.in + ((double)next.in - dip.in) * ((double)knots[i].out - dip.out) /
                                         ((double)next.out - dip.out));
        }
    }
}

/* Counts through the finite halves from the most negative, with one zero. */
static lg_knot half_knot(const lg_stored_table *curves, int channel, int index)
{
    const int bits = index < LARGEST_HALF ? 0x8000 + LARGEST_HALF - index : index - LARGEST_HALF;
    return (lg_knot){lg_half_to_float((uint16_t)bits), curves->nodes[bits].rgb[channel]};
}

lg_status lg_invert_curves(const lg_stored_table *curves, bool half_domain, lg_lut **inverse,
                           lg_error *error)
{
    const int count = half_domain ? 2 * LARGEST_HALF + 1 : curves->size[0];
    lg_knot *knots = calloc(count, sizeof *knots);
    float *values = calloc(count, 2 * sizeof(float[3]));
    for (int c = 0; knots && values && c < 3; c++) {
        for (int i = 0; i < count; i++)
            knots[i] = half_domain
                           ? half_knot(curves, c, i)
                           : (lg_knot){lg_table_input(curves, c, i), curves->nodes[i].rgb[c]};
        lg_knots_invert(knots, count);
        for (int i = 0; i < count; i++) {
            values[3 * i + c] = knots[i].in;
            values[3 * (count + i) + c] = knots[i].out;
        }
    }
    lg_status status;
    if (knots && values) {
        const lg_table table = {sizeof table, 1, {count}, values, .positions = values + 3 * count};
        status = lg_lut_create(NULL, &table, inverse, error);
    } else {
        status = lg_fail_memory(error);
    }
    free(knots);
    free(values);
    return status;
}
