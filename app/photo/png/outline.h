/* A pass over a PNG's chunks before libpng's. libpng drops what passes its limits with no more than
 * a warning, and some builds of it hide the chunks of an animation. */
#ifndef APP_PHOTO_PNG_OUTLINE_H
#define APP_PHOTO_PNG_OUTLINE_H

#include "photo/metadata/metadata.h"

enum {
    PNG_MOST_CHUNKS = 1000 /* other than those of pixels; libpng's time grows with their square */
};

/* Refuses an animation, and metadata beyond the limits. Damage is left for libpng to find. */
bool check_png_outline(span file, losses *lost, lg_error *error);

#endif
