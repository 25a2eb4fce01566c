/* Turns the steps on the command line into a look. */
#ifndef APP_CLI_STEPS_H
#define APP_CLI_STEPS_H

#include "cli/options.h"

/* NULL after an error message. */
lg_look *load_look(const options *o);

/* The same, and describes the first step if that is a LUT. */
lg_look *load_look_describing(const options *o, lg_lut_info *first);

#endif
