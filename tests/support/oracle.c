#include "support/oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double clamp(double x, double low, double high)
{
    return x > low ? fmin(x, high) : low;
}

/* Where `x` falls on an axis, in nodes. */
static double coordinate(const lg_table *table, int c, double x)
{
    const int last = table->size[table->dimensions == 3 ? c : 0] - 1;
    if (!table->positions)
        return last * clamp((x - table->domain_min[c]) /
                                ((double)table->domain_max[c] - table->domain_min[c]),
                            0, 1);
    for (int i = 0; i <= last; i++) {
        const float *here = table->positions + 3 * i + c;
        if (!(x >= *here))
            return i ? i - (*here - x) / ((double)*here - here[-3]) : 0;
    }
    return last;
}

static void look_up_curves(const lg_table *table, double rgb[3])
{
    for (int c = 0; c < 3; c++) {
        const double at = coordinate(table, c, rgb[c]);
        const double low = table->values[3 * (int)floor(at) + c],
                     high = table->values[3 * (int)ceil(at) + c];
        rgb[c] = low + (at - floor(at)) * (high - low);
    }
}

/* A corner's tetrahedral weight is the gap between the axes that it has climbed and the rest. */
static double corner_weight(lg_interpolation interpolation, int corner, const double part[3])
{
    double product = 1, climbed = 1, rest = 0;
    for (int c = 0; c < 3; c++) {
        if (corner >> c & 1)
            climbed = part[c] < climbed ? part[c] : climbed;
        else
            rest = part[c] > rest ? part[c] : rest;
        product *= corner >> c & 1 ? part[c] : 1 - part[c];
    }
    return interpolation == LG_INTERPOLATION_TRILINEAR ? product : climbed - rest;
}

static void look_up(const lg_table *table, lg_interpolation interpolation, double rgb[3])
{
    if (table->dimensions == 1) {
        look_up_curves(table, rgb);
        return;
    }
    int cell[3];
    double part[3];
    for (int c = 0; c < 3; c++) {
        const double at = coordinate(table, c, rgb[c]);
        cell[c] = (int)fmin(at, table->size[c] - 2);
        part[c] = at - cell[c];
        rgb[c] = 0;
    }
    for (int corner = 0; corner < 8; corner++) {
        const double weight = corner_weight(interpolation, corner, part);
        const int r = cell[0] + (corner & 1), g = cell[1] + (corner >> 1 & 1),
                  b = cell[2] + (corner >> 2);
        for (int c = 0; c < 3 && weight > 0; c++)
            rgb[c] +=
                weight * table->values[3 * ((b * table->size[1] + g) * table->size[0] + r) + c];
    }
}

static void multiply(const float matrix[12], double rgb[3])
{
    const double x[4] = {rgb[0], rgb[1], rgb[2], 1};
    memset(rgb, 0, sizeof(double[3]));
    for (int i = 0; i < 12; i++)
        rgb[i / 4] += matrix[i] * x[i % 4];
}

static void apply_steps(const recipe *look, double rgb[3])
{
    for (const recipe_step *step = look->steps; step < look->steps + look->step_count; step++) {
        double y[3] = {rgb[0], rgb[1], rgb[2]};
        if (step->shaper.values)
            look_up_curves(&step->shaper, y);
        if (step->table.values)
            look_up(&step->table,
                    step->has_interpolation ? step->interpolation : look->interpolation, y);
        else if (step->formula.kind)
            oracle_formula(&step->formula, y);
        else
            multiply(step->matrix, y);
        for (int c = 0; c < 3; c++)
            rgb[c] = step->strength == 1 ? y[c] : rgb[c] + step->strength * (y[c] - rgb[c]);
    }
}

/* Adds `nudge` to the input, and again before the way back. */
static void apply_nudged(const recipe *look, const double nudge[3], double rgb[3])
{
    for (int c = 0; c < 3; c++)
        rgb[c] += nudge[c];
    if (!look->within.kind) {
        apply_steps(look, rgb);
        return;
    }
    const oracle_carry carry = oracle_enter(&look->within, rgb);
    apply_steps(look, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] += nudge[c];
    oracle_leave(&look->within, carry, rgb);
}

void oracle_look(const recipe *look, double rgb[3])
{
    apply_nudged(look, (double[3]){0}, rgb);
}

static const double luma_weights[][3] = {
    [LG_MATRIX_BT601] = {0.299, 0.587, 0.114},     [LG_MATRIX_BT709] = {0.2126, 0.7152, 0.0722},
    [LG_MATRIX_BT2020] = {0.2627, 0.6780, 0.0593}, [LG_MATRIX_SMPTE240M] = {0.212, 0.701, 0.087},
    [LG_MATRIX_FCC] = {0.30, 0.59, 0.11},
};

static void find_levels(const lg_format *format, int c, double *zero, double *span)
{
    const bool ycbcr = format_is_ycbcr(format), chroma = ycbcr && c > 0;
    const bool full = format->range == LG_RANGE_FULL || (format->range == LG_RANGE_USUAL && !ycbcr);
    const double codes = format_top(format) + 1;
    *zero = chroma ? codes / 2 : full ? 0 : codes / 16;
    *span = full ? codes - 1 : codes * (chroma ? 224 : 219) / 256;
}

static void decode(const lg_format *format, const double codes[3], double rgb[3])
{
    for (int c = 0; c < 3; c++) {
        double zero, span;
        find_levels(format, c, &zero, &span);
        rgb[c] = (codes[c] - zero) / span;
    }
    if (format_is_ycbcr(format)) {
        const double *k = luma_weights[format->matrix], y = rgb[0];
        rgb[0] = y + 2 * (1 - k[0]) * rgb[2];
        rgb[2] = y + 2 * (1 - k[2]) * rgb[1];
        rgb[1] = (y - k[0] * rgb[0] - k[2] * rgb[2]) / k[1];
    }
}

void oracle_encode(const lg_format *format, const double rgb[3], double codes[3])
{
    memcpy(codes, rgb, sizeof(double[3]));
    if (format_is_ycbcr(format)) {
        const double *k = luma_weights[format->matrix];
        codes[0] = k[0] * rgb[0] + k[1] * rgb[1] + k[2] * rgb[2];
        codes[1] = (rgb[2] - codes[0]) / (2 * (1 - k[2]));
        codes[2] = (rgb[0] - codes[0]) / (2 * (1 - k[0]));
    }
    for (int c = 0; c < 3; c++) {
        double zero, span;
        find_levels(format, c, &zero, &span);
        codes[c] = zero + span * codes[c];
    }
}

/* The row of chroma that covers luma row `y`. */
static int chroma_row(const picture *p, int y)
{
    if (p->format.chroma != LG_CHROMA_420)
        return y;
    const bool left_over = y >= p->height / 4 * 4 && p->height % 4 <= 2;
    return p->format.interlaced && !left_over ? y / 4 * 2 + y % 2 : y / 2;
}

static int column_of(const picture *p, int channel, int x)
{
    return channel % 3 && p->format.chroma != LG_CHROMA_444 ? x / 2 : x;
}

static int row_of(const picture *p, int channel, int y)
{
    return channel % 3 ? chroma_row(p, y) : y;
}

static void grade_pixel(const recipe *look, const picture *in, const picture *out, int x, int y,
                        const double nudge[3], double codes[4])
{
    double rgb[3];
    const double alpha = in->channels == 4 ? picture_get(in, 3, x, y) / format_top(&in->format) : 1;
    for (int c = 0; c < 3; c++)
        codes[c] = picture_get(in, c, column_of(in, c, x), row_of(in, c, y));
    decode(&in->format, codes, rgb);
    const bool multiplies = out->format.premultiplied && out->channels == 4;
    double cover = alpha;
    if (in->format.premultiplied && multiplies && (alpha <= 0 || !format_is_float(&in->format)))
        for (int c = 0; c < 3; c++)
            cover = fmax(cover, fmin(fabs(rgb[c]), 1));
    for (int c = 0; c < 3 && in->format.premultiplied && cover > 0; c++)
        rgb[c] /= cover;
    apply_nudged(look, nudge, rgb);
    for (int c = 0; c < 3 && multiplies; c++)
        rgb[c] *= cover;
    oracle_encode(&out->format, rgb, codes);
    codes[3] = alpha * format_top(&out->format);
}

/* How far each of `codes` can move with the look's input_error. */
static void find_slack(const recipe *look, const picture *in, const picture *out, int x, int y,
                       const double codes[4], double slack[4])
{
    for (int axis = 0; axis < 3 && look->input_error > 0; axis++) {
        double nudge[3] = {0}, up[4], down[4];
        nudge[axis] = look->input_error;
        grade_pixel(look, in, out, x, y, nudge, up);
        nudge[axis] = -look->input_error;
        grade_pixel(look, in, out, x, y, nudge, down);
        for (int c = 0; c < 4; c++)
            slack[c] += fmax(fabs(up[c] - codes[c]), fabs(down[c] - codes[c]));
    }
}

static bool has_formulas(const recipe *look)
{
    bool found = look->within.kind != NO_FORMULA;
    for (int s = 0; s < look->step_count; s++)
        found |= look->steps[s].formula.kind != NO_FORMULA;
    return found;
}

/* Integers are held to the rounding itself plus what arithmetic may add, which is tighter than the
 * one code that the manual promises. */
static double allowance(const recipe *look, const lg_format *format, double want)
{
    if (has_formulas(look))
        return format_is_float(format) ? 0.002 * fmax(0.1, fabs(want)) : look->dither ? 1.48 : 1;
    if (format_is_float(format))
        return fmax(1, fabs(want)) * 1e-5 +
               (format->sample == LG_SAMPLE_F16 ? fabs(want) * 0x1p-11 : 0);
    return (look->dither ? 0.98 : 0.5) +
           (format_top(format) < 4096 ? 0.25 : 4e-6 * format_top(format));
}

/* Beyond the largest half, infinity is right. */
static double error_of(const lg_format *format, double got, double want)
{
    const double top = format->sample == LG_SAMPLE_F16 ? 65504 : INFINITY;
    return isnan(got) ? got : clamp(got, -top, top) - clamp(want, -top, top);
}

typedef struct running_sum {
    double sum, count, slack;
} running_sum;

static void compare_band(const recipe *look, const picture *in, const picture *out, int top,
                         comparison *v, running_sum errors[4])
{
    running_sum *wanted = must_alloc(16 * (size_t)in->width, sizeof *wanted);
#define WANTED(c, x, y) wanted[(4 * (c) + (y) % 4) * in->width + (x)]
    const int bottom = top + 4 < in->height ? top + 4 : in->height;
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < in->width; x++) {
            double codes[4], slack[4] = {0};
            grade_pixel(look, in, out, x, y, (double[3]){0}, codes);
            find_slack(look, in, out, x, y, codes, slack);
            for (int c = 0; c < 4; c++) {
                running_sum *t = &WANTED(c, column_of(out, c, x), row_of(out, c, y));
                *t = (running_sum){t->sum + codes[c], t->count + 1, t->slack + slack[c]};
            }
        }
    }
    for (int c = 0; c < out->channels; c++) {
        for (int y = row_of(out, c, top); y < picture_rows(out, c) && y < row_of(out, c, top) + 4;
             y++) {
            for (int x = 0; x < in->width && WANTED(c, x, y).count > 0; x++) {
                double want = WANTED(c, x, y).sum / WANTED(c, x, y).count;
                if (!format_is_float(&out->format))
                    want = clamp(want, 0, format_top(&out->format));
                const double error = error_of(&out->format, picture_get(out, c, x, y), want);
                const double share = fabs(error) / (allowance(look, &out->format, want) +
                                                    WANTED(c, x, y).slack / WANTED(c, x, y).count);
                errors[c].sum += error;
                errors[c].count++;
                if (!(share <= v->worst) && !isnan(v->worst))
                    *v = (comparison){.worst = share, .channel = c, .x = x, .y = y};
            }
        }
    }
    free(wanted);
}

comparison oracle_compare(const recipe *look, const picture *in, const picture *out, int step)
{
    comparison v = {0};
    running_sum errors[4] = {{0}};
    for (int top = 0; top < in->height; top += 4 * step)
        compare_band(look, in, out, top, &v, errors);
    for (int c = 0; c < out->channels; c++)
        v.bias = fmax(v.bias, fabs(errors[c].sum / errors[c].count));
    return v;
}
