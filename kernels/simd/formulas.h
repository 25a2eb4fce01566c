/* The formula stages at the width that the including file is compiled for. */

/* Formulas are long chains of dependent steps, which GCC interleaves only if asked. */
#ifndef __clang__
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "simd/real.h"

#include "simd/strip_polynomial.h"

LG_INLINE void apply_vector_formula(const lg_stage *stage, lg_strip *rgb, lg_carry_strip *carry,
                                    int count)
{
    if (stage->type != LG_STAGE_CURVE || !stage->curve.polynomial)
        apply_formula(stage, rgb, carry, count);
    else if (stage->curve.polynomial->of_root)
        follow_strip(&stage->curve, true, rgb, count);
    else
        follow_strip(&stage->curve, false, rgb, count);
}
