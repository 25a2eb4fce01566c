/* Makes ICC profiles. The caller frees each result. An empty one stands for sRGB. */
#ifndef APP_COLOR_ICC_BUILD_H
#define APP_COLOR_ICC_BUILD_H

#include "color/space.h"

/* CIE x and y of white, red, green and blue. */
typedef struct chromaticities {
    double xy[4][2];
} chromaticities;

/* A grey profile becomes one with sRGB's primaries and the same curve. Any other is copied. */
buffer icc_as_rgb(span icc);

/* The reverse: an RGB profile becomes a grey one with the curve of its greys. */
buffer icc_as_grey(span icc);

/* Empty only for a camera's log curve, which no profile can state. HDR is stated in a cicp tag,
 * with a tone curve for readers that know no such tag. */
buffer icc_from_formula(const color_space *s);

/* NULL means sRGB's chromaticities, and a gamma of 0 means 2.2. `name` goes into the profile. */
buffer icc_from_chromaticities(const chromaticities *given, double gamma, const char *name);

#endif
