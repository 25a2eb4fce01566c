#ifndef LG_COLOR_SPACE_H
#define LG_COLOR_SPACE_H

#include <lutgrade/color.h>

/* Copies a caller's space, and refuses an impossible one. */
lg_status lg_color_space_read(const lg_color_space *theirs, lg_color_space *space, lg_error *error);

#endif
