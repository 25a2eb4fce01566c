/* The stages that lead from one space to another. Spaces have passed lg_color_space_read. */
#ifndef LG_COLOR_CONVERT_H
#define LG_COLOR_CONVERT_H

#include <lutgrade/color.h>

#include "color/chain.h"

/* A rendering rolls off light above this share of white. In SDR, a stop over grey is untouched. */
#define LG_RENDER_KNEE 0.35

lg_chain lg_conversion(const lg_color_space *from, const lg_color_space *to);

/* From a display space into 0..1 of an SDR one, with a CARRY; and back, with its RESTORE. */
void lg_round_trip(const lg_color_space *current, const lg_color_space *expected, lg_chain *there,
                   lg_chain *back);

#endif
