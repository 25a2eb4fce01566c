#ifndef LG_PLAN_FORMAT_H
#define LG_PLAN_FORMAT_H

#include <lutgrade/lutgrade.h>

#include "grade.h"

/* Validates a format, and expands it into the form that the kernels read. */
lg_status lg_format_compile(const lg_format *format, lg_coding *coding, lg_error *error);

#endif
