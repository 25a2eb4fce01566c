/* Primaries and white points, and the matrices between them. */
#ifndef LG_COLOR_GAMUT_H
#define LG_COLOR_GAMUT_H

#include <lutgrade/color.h>

#include "color/matrix.h"

/* CIE x and y. */
typedef struct lg_gamut {
    double primaries[3][2], white[2];
} lg_gamut;

/* Those of displays, of ACES, and of cameras. */
extern const lg_gamut lg_gamut_bt709, lg_gamut_bt2020, lg_gamut_display_p3, lg_gamut_adobe_rgb,
    lg_gamut_prophoto;
extern const lg_gamut lg_gamut_ap0, lg_gamut_ap1;
extern const lg_gamut lg_gamut_sgamut3, lg_gamut_sgamut3_cine, lg_gamut_vgamut, lg_gamut_cinema,
    lg_gamut_arri3, lg_gamut_arri4, lg_gamut_red, lg_gamut_blackmagic, lg_gamut_davinci,
    lg_gamut_apple, lg_gamut_dgamut;

lg_gamut lg_gamut_of(const lg_color_space *space);

/* By the code points of ITU-T H.273. NULL for one that names no primaries. */
const lg_gamut *lg_gamut_from_cicp(int code);
int lg_gamut_cicp(const lg_gamut *gamut); /* 2 if it has none */

/* The cone space in which one white is scaled to another. */
typedef enum lg_adaptation {
    LG_ADAPT_BRADFORD,
    LG_ADAPT_CAT02
} lg_adaptation;

/* From linear light in one gamut to that in another, taking white to white. NaN if `to` is flat. */
lg_mat3 lg_gamut_matrix(const lg_gamut *from, const lg_gamut *to, lg_adaptation adaptation);

/* To CIE XYZ, with white at Y = 1. Its middle row holds the weights of luminance. */
lg_mat3 lg_gamut_to_xyz(const lg_gamut *gamut);

/* Within the gamut, takes white to the colour `white`, by Bradford's adaptation. */
lg_mat3 lg_gamut_move_white(const lg_gamut *gamut, lg_vec3 white);

/* Whether they differ by no more than rounding, once their whites are made to agree. */
bool lg_gamuts_match(const lg_gamut *a, const lg_gamut *b);

bool lg_gamut_is_wide(const lg_gamut *gamut);

#endif
