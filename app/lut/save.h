/* Writes a 3D table as .cube, .3dl or a Hald image, by the output's extension. */
#ifndef APP_LUT_SAVE_H
#define APP_LUT_SAVE_H

#include "base/temp_output.h"
#include "lut/colors.h"

/* LG_LUT_CUBE, LG_LUT_3DL or LG_LUT_HALD. False if the name or the size, unless 0, does not suit.
 */
bool lut_output_format(const char *path, int size, lg_lut_format *format, lg_error *error);

/* `nodes` is a grid on 0..1 as colors_grid orders it. */
bool save_lut(const color_list *nodes, int size, const destination *to, lg_error *error);

#endif
