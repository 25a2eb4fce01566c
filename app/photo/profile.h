/* Colour profiles. Throughout, an empty one stands for sRGB. */
#ifndef APP_PHOTO_PROFILE_H
#define APP_PHOTO_PROFILE_H

#include "color/icc.h"
#include "photo/still.h"

/* An RGB profile for the still's pixels as they are in memory: the embedded one, or one made from a
 * grey profile, from PNG's colour chunks or from what EXIF says. */
buffer profile_of(const still *s);

/* PQ or HLG, which a PNG can declare and no profile describes. */
bool has_hdr_transfer(const still *s);

/* What the still says of its colours. `profile` is its profile_of, which the result borrows. */
color_space color_space_of(const still *s, span profile);

/* Turns RGBA that holds CMYK inks, 0 for none, into sRGB: by the still's profile if it has a usable
 * one, which is then dropped. */
bool convert_inks(still *s, lg_error *error);

/* The same for RGB that holds 8-bit Lab, with a and b signed. */
bool convert_lab(still *s, lg_error *error);

#endif
