#include "simd/strip_kernels.h"

void lg_strip_kernels_neon(lg_strip_kernels *kernels)
{
    overwrite_kernels(kernels);
    kernels->formula = lg_formula_neon;
}
