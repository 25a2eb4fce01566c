#ifndef LG_GRADE_FIXED_TABLE_H
#define LG_GRADE_FIXED_TABLE_H

#include <lutgrade/base.h>

#include "fixed.h"

/* Takes a program of one tetrahedral table in host memory. Leaves fixed->edges NULL if integers
 * would not suit it or not be accurate enough; otherwise the caller frees them. */
lg_status lg_fixed_compile(const lg_program *program, lg_fixed *fixed, lg_error *error);

#endif
