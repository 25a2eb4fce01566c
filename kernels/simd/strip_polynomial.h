/* kernels/polynomial.h on strips. Include simd/real.h first.
 *
 * The limit is the multipliers, which on some processors also compare floats. So these compare the
 * bits as integers, which gives the same order as long as one side is positive. */
#ifndef LG_SIMD_STRIP_POLYNOMIAL_H
#define LG_SIMD_STRIP_POLYNOMIAL_H

#include "strip_formulas.h"

/* The even and the odd terms are summed apart, which halves the wait for the result. */
LG_INLINE real follow(const float *terms, bool of_root, const lg_curve_channel *curve, real x)
{
    const int count = LG_POLYNOMIAL_TERMS(of_root);
    real u = x, square = x * x;
    if (of_root) {
        u = real_sqrt(x);
        square = x;
    }
    real sums[2];
    sums[(count - 1) % 2] = real_of(terms[count - 1]);
    sums[count % 2] = real_of(terms[count - 2]);
    LG_UNROLL
    for (int i = count - 3; i >= 0; i--)
        sums[i % 2] = sums[i % 2] * square + terms[i];
    return vselect(vless_int((vint)x, (vint)vsplat(curve->toe_end)), x * curve->toe_slope,
                   sums[0] + sums[1] * u);
}

/* Each pixel's result depends on no other, so the picture is the same however it is divided. */
LG_INLINE void follow_strip(const lg_curve_stage *stage, bool of_root, lg_strip *restrict rgb,
                            int count)
{
    const lg_polynomial p = *stage->polynomial;
    const lg_curve_channel curve = stage->channels[0];
    const float middle = (LG_POLYNOMIAL_TOP - curve.toe_end) / 2;
    for (int i = 0; i < count; i += REAL_PIXELS) {
        const real_rgb x = get(rgb, i);
        const vint distance =
            vmax_int(vmax_int((vint)real_abs(x.r - middle), (vint)real_abs(x.g - middle)),
                     (vint)real_abs(x.b - middle));
        const vmask beyond = vless_int((vint)vsplat(LG_POLYNOMIAL_TOP - middle), distance);
        put(rgb, i,
            lg_colors(follow(p.terms, of_root, &curve, x.r), follow(p.terms, of_root, &curve, x.g),
                      follow(p.terms, of_root, &curve, x.b)));
        if (__builtin_expect(vany(beyond), 0)) {
            const real in[3] = {x.r, x.g, x.b};
            LG_UNROLL
            for (int c = 0; c < 3; c++) {
                const real y =
                    lg_curve_apply(&stage->channels[0], LG_CURVE_POWER, stage->mirror, in[c]);
                store(rgb->channel[c] + i, vselect(beyond, y, load(rgb->channel[c] + i)));
            }
        }
    }
}

#endif
