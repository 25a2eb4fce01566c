#include "simd/strip_kernels.h"

void lg_strip_kernels_avx2(lg_strip_kernels *kernels)
{
    overwrite_kernels(kernels);
    kernels->formula = lg_formula_avx2;
}
