/* Parsers for the options that make up a look. */
#ifndef APP_CLI_STEPS_H
#define APP_CLI_STEPS_H

#include "cli/option.h"

/* Each adds a step to a step_list. A correction's amount is from low to high. */
option_parser parse_lut, parse_model, parse_cdl, parse_convert;
option_parser parse_exposure, parse_temperature, parse_tint, parse_contrast, parse_saturation;

/* Sets the pack of a step_list, which counts as its last step until another is added. */
option_parser parse_lut_pack;

/* Each changes the last step of a step_list. */
option_parser parse_strength, parse_invert, parse_cdl_clamp;

option_parser parse_in_space; /* space_rules */

#endif
