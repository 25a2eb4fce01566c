/* The colour space that a look is learned in. */
#ifndef APP_LEARN_SPACES_H
#define APP_LEARN_SPACES_H

#include "render/renderer.h"

/* One side of an example. */
typedef struct example_side {
    const picture *picture; /* NULL where there is no edit */
    look_input input;
    picture converted; /* `picture` points here once it has been converted */
    color_space space; /* what prepare_side leaves it in, with the input's origin */
} example_side;

/* Takes the side through `model`, if there is one, and converts it for a plain SDR display, which
 * is what LUTs and models are given by default. Without `for_display`, log and HDR stay as they
 * are stored. Free the side even after a failure. */
bool prepare_side(run *r, const space_rules *in_spaces, const loaded_look *model, bool for_display,
                  example_side *side, lg_error *error);

/* What a look that was learned between these spaces may state. `after` need not be set. */
lg_look_notes notes_of_spaces(const color_space *before, const color_space *after, medium kind);

/* Tells the user of a look that converts. */
void report_spaces(const reporter *to, const char *name, const lg_look_notes *notes);

/* The look of --convert auto:TO alone. A clip that is read for it has the range that a LUT for the
 * clip's space will be given. */
typedef struct conversion_look {
    look_settings settings;
    loaded_look look;
} conversion_look;

/* `to` is NULL for BT.709. The result lasts as long as `c` does, and needs no freeing. */
const loaded_look *conversion_look_init(conversion_look *c, const space_rules *in_spaces,
                                        const color_space *to);

/* Resolves a conversion to `to`, or for a display if that is NULL: to what a look for SDR would be
 * given, which from log is BT.709. Free it even after a failure. */
bool resolve_conversion(resolved_look *resolved, const space_rules *in_spaces, look_input input,
                        const color_space *to, lg_error *error);

/* Takes the side's picture through a look, into `converted`, unless there is nothing to do. */
bool convert_side(run *r, example_side *side, const resolved_look *look, lg_error *error);

/* Whether a LUT may state this as the space of an input of this kind. */
bool space_is_known(const color_space *space, medium kind);

#endif
