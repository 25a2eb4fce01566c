/* Colour profiles. This is the only code that looks inside one. */
#ifndef APP_PHOTO_PROFILE_H
#define APP_PHOTO_PROFILE_H

#include "photo/still.h"

/* Turns RGBA that holds CMYK inks, 0 for none, into sRGB: by the still's profile if it has a usable
 * one, which is then dropped. */
bool convert_inks(still *s, lg_error *error);

#endif
