/* Makes ICC profiles of RGB spaces. The caller frees each result. An empty one stands for sRGB. */
#ifndef APP_COLOR_ICC_BUILD_H
#define APP_COLOR_ICC_BUILD_H

#include "color/space.h"

/* CIE x and y of white, red, green and blue. */
typedef struct chromaticities {
    double xy[4][2];
} chromaticities;

/* A grey profile becomes one with sRGB's primaries and the same curve. Any other is copied. */
buffer icc_as_rgb(span icc);

buffer icc_adobe_rgb(void);

/* For SDR. Other primaries than those in space.h count as BT.709's, and curves other than sRGB and
 * linear as a gamma of 2.4. */
buffer icc_from_code_points(int primaries, int transfer);

/* NULL means sRGB's chromaticities, and a gamma of 0 means 2.2. `name` goes into the profile. */
buffer icc_from_chromaticities(const chromaticities *given, double gamma, const char *name);

#endif
