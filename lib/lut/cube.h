#ifndef LG_LUT_CUBE_H
#define LG_LUT_CUBE_H

#include "lut/text.h"

/* Reads .cube in Adobe's dialect, Resolve's, or a mixture. Failures go to the text's error. */
lg_status lg_cube_read(lg_text *text, lg_lut **lut);

#endif
