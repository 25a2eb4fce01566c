/* ICC profiles of RGB spaces. Throughout, an empty profile stands for sRGB. */
#ifndef APP_COLOR_ICC_H
#define APP_COLOR_ICC_H

#include <lutgrade/lutgrade.h>

#include "base/bytes.h"

typedef struct icc_info {
    bool usable; /* colours can be converted from it and to it */
    bool wide;   /* it reaches well beyond sRGB */
    char name[80];
} icc_info;

icc_info icc_describe(span icc);

/* A look that converts between two usable profiles, relative colorimetric, clipping what does not
 * fit. *look is NULL if they are the same space. Destroy it even after a failure. */
bool icc_conversion(span from, span to, lg_look **look, lg_error *error);

#endif
