#ifndef APP_LUT_OPTIONS_H
#define APP_LUT_OPTIONS_H

#include "cli/option.h"

typedef struct lut_options {
    int size, bits;
    const char *folder;
    double at; /* seconds */
    bool list;
} lut_options;

extern const option lut_option_table[];

#endif
