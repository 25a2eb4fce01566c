/* The colours of a photo that has just been decoded. */
#ifndef APP_PHOTO_CODEC_COLOR_H
#define APP_PHOTO_CODEC_COLOR_H

#include "photo/codec/still.h"

/* Sets s->picture.space from all that the file says. The picture owns the profile. */
void decide_color_space(still *s);

/* Converts an RGBA picture that holds CMYK, with 0 for no ink, to sRGB. Uses the embedded profile
 * if it is usable, and drops it either way. */
bool convert_cmyk(still *s, lg_error *error);

/* Converts an RGB picture that holds 8-bit Lab, with a and b signed, to sRGB. */
bool convert_lab(still *s, lg_error *error);

#endif
