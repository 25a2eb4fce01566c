/* Writes a LUT or a look, in the format that the output's extension names. */
#ifndef APP_LUT_SAVE_H
#define APP_LUT_SAVE_H

#include "base/temp_output.h"
#include "lut/colors.h"

/* How a picture holds a table. 0 means a Hald image. */
typedef enum lut_layout {
    LAYOUT_HALD = 1,
    LAYOUT_STRIP,
    LAYOUT_TILES
} lut_layout;

typedef struct lut_output {
    const destination *to;
    bool is_clf;
    lg_lut_format format; /* unless it is a CLF */
    int usual_size;       /* the one that its readers expect, or 0 if they take any */
} lut_output;

/* False if the name, the layout or the size, unless that is 0, does not suit. */
bool lut_output_choose(lut_output *out, const destination *to, lut_layout layout, int size,
                       lg_error *error);

static inline bool lut_output_is_unclamped(const lut_output *out)
{
    return out->is_clf || out->format == LG_LUT_CUBE;
}

/* Takes a cubic 3D table, as from lg_look_bake or lg_fit, and sets its notes. A shaper needs a
 * .cube or a CLF. Pictures and .vlt files have no place for the notes. */
bool save_lut(const lut_output *out, lg_lut *lut, const lg_look_notes *notes, lg_error *error);

bool save_clf(const destination *to, const lg_look *look, const lg_look_notes *notes,
              lg_error *error);

#endif
