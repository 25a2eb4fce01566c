#include "simd/formulas.h"

void lg_formula_avx512(const lg_stage *stage, lg_strip *rgb, lg_carry_strip *carry, int count)
{
    apply_vector_formula(stage, rgb, carry, count);
}
