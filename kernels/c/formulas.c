#include "math/real.h"

#include "strip_formulas.h"

void lg_formula_c(const lg_stage *stage, lg_strip *rgb, lg_carry_strip *carry, int count)
{
    apply_formula(stage, rgb, carry, count);
}
