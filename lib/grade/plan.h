#ifndef LG_GRADE_PLAN_H
#define LG_GRADE_PLAN_H

#include <lutgrade/lutgrade.h>

#include "strip.h"

struct lg_plan {
    lg_device device;
    lg_program program;
    lg_strip_kernels kernels;
    /* What keeps each step's tables alive: a reference on the CPU, or copies on CUDA. */
    lg_lut *luts[LG_MAX_STEPS];
    void *copies[LG_MAX_STEPS][2];
    void *compact_copy;
};

#endif
