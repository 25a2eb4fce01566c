/* What a photo's file says of its colours: read after decoding, and written before encoding. */
#ifndef APP_PHOTO_CODEC_COLOR_H
#define APP_PHOTO_CODEC_COLOR_H

#include "photo/codec/still.h"

/* Sets s->picture.space from all that the file says. The picture owns the profile. */
void decide_color_space(still *s);

/* What becomes of the source's own description of its colours. */
typedef enum description_change {
    DESCRIPTION_KEPT,
    DESCRIPTION_MOVED,   /* it still holds, but the output is in another format */
    DESCRIPTION_REPLACED /* the look ends in another space */
} description_change;

/* Makes the metadata of a graded still say that it is in `space`. A grey source stays grey if the
 * graded pixels are neutral. */
void state_color_space(still *s, const color_space *space, description_change change,
                       bool is_neutral);

/* Converts an RGBA picture that holds CMYK, with 0 for no ink, to sRGB. Uses the embedded profile
 * if it is usable. */
bool convert_cmyk(still *s, lg_error *error);

/* Converts an RGB picture that holds 8-bit Lab, with a and b signed, to sRGB. */
bool convert_lab(still *s, lg_error *error);

#endif
