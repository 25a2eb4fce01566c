#include "plan/polynomial.h"

#include <math.h>

#define PI 3.141592653589793

enum {
    MOST_TERMS = LG_POLYNOMIAL_TERMS(true)
};

static bool channels_match(const lg_curve_channel *a, const lg_curve_channel *b)
{
    return a->in_scale == b->in_scale && a->in_offset == b->in_offset &&
           a->out_scale == b->out_scale && a->out_offset == b->out_offset &&
           a->toe_end == b->toe_end && a->toe_slope == b->toe_slope &&
           a->toe_offset == b->toe_offset && a->exponent == b->exponent;
}

bool lg_polynomial_supported(const lg_stage *stage)
{
    if (stage->type != LG_STAGE_CURVE || stage->curve.function != LG_CURVE_POWER)
        return false;
    const lg_curve_channel *c = stage->curve.channels;
    return channels_match(c, c + 1) && channels_match(c, c + 2) && c->toe_end > 0 &&
           c->toe_end < 1 && c->toe_slope > 0 && c->toe_offset == 0 && c->in_scale > 0 &&
           c->in_scale * c->toe_end + c->in_offset > 0;
}

/* The polynomial's variable, from the top at an angle of 0 down to the toe at pi. */
static double variable_at(const lg_curve_channel *c, bool of_root, double angle)
{
    const double power = of_root ? 0.5 : 1;
    const double low = pow(c->toe_end, power), high = pow(LG_POLYNOMIAL_TOP, power);
    return (high + low) / 2 + (high - low) / 2 * cos(angle);
}

static double curve_at(const lg_curve_channel *c, bool of_root, double u)
{
    return c->out_scale * pow(c->in_scale * (of_root ? u * u : u) + c->in_offset, c->exponent) +
           c->out_offset;
}

/* Interpolates at Chebyshev's nodes by divided differences, and multiplies Newton's form out. The
 * error then peaks between the nodes and at the ends. */
float lg_polynomial_fit(const lg_curve_channel *curve, lg_polynomial *polynomial)
{
    const bool of_root = curve->exponent < 1;
    const int count = LG_POLYNOMIAL_TERMS(of_root);
    double nodes[MOST_TERMS], a[MOST_TERMS];
    for (int i = 0; i < count; i++) {
        nodes[i] = variable_at(curve, of_root, PI * (i + 0.5) / count);
        a[i] = curve_at(curve, of_root, nodes[i]);
    }
    for (int order = 1; order < count; order++)
        for (int i = count - 1; i >= order; i--)
            a[i] = (a[i] - a[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int node = count - 2; node >= 0; node--)
        for (int i = node; i < count - 1; i++)
            a[i] -= nodes[node] * a[i + 1];

    *polynomial = (lg_polynomial){.of_root = of_root};
    for (int i = 0; i < count; i++)
        polynomial->terms[i] = (float)a[i];
    double worst = 0;
    for (int peak = 0; peak <= count; peak++) {
        const double u = variable_at(curve, of_root, PI * peak / count);
        double sum = 0, size = 0;
        for (int i = count - 1; i >= 0; i--) {
            sum = sum * u + a[i];
            size = size * u + fabs(a[i]);
        }
        const double rounding = size * 0x1p-24;
        const double error = fabs(sum - curve_at(curve, of_root, u)) + rounding;
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    return (float)worst;
}
