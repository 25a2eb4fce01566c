#ifndef APP_LEARN_OPTIONS_H
#define APP_LEARN_OPTIONS_H

#include "cli/option.h"

typedef struct learn_options {
    double seconds;
    int steps, seed;
    bool resume;
    unsigned without; /* lg_model_part bits */
    const char *from;
} learn_options;

extern const option learn_option_table[];

#endif
