/* Transfer functions: how a space's signal stands for light. */
#ifndef LG_COLOR_TRANSFER_H
#define LG_COLOR_TRANSFER_H

#include <lutgrade/color.h>

#include "color/chain.h"
#include "color/gamut.h"

#define LG_SDR_WHITE_NITS 203.0 /* these two are ITU-R BT.2408's */
#define LG_GREY_NITS 26.0
#define LG_HLG_NITS 1000.0
#define LG_GREY 0.18

/* False if `transfer` is no lg_transfer, or is not for that kind of space. */
bool lg_transfer_suits(lg_transfer transfer, lg_color_kind kind);

/* The rest take only a space that lg_color_space_read has accepted. */

bool lg_transfer_is_full_range(const lg_color_space *space);

/* The adaptation by which the camera's maker reaches ACES. */
lg_adaptation lg_transfer_adaptation(const lg_color_space *space);

/* From the signal to linear light, and back. */
lg_chain lg_decoding(const lg_color_space *space);
lg_chain lg_encoding(const lg_color_space *space);

/* What 1 of that light is, as a multiple of SDR white. It is 1 except in PQ and HLG. */
double lg_light_unit(const lg_color_space *space);

/* The brightest light, as a multiple of SDR white, or in a scene of a white card. */
double lg_peak_light(const lg_color_space *space);

/* From linear light to the signal, as cameras encode it for BT.1886 displays. */
lg_stage lg_bt709_oetf(void);

#endif
