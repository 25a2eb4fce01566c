#ifndef APP_LEARN_FREEZE_H
#define APP_LEARN_FREEZE_H

#include "lut/colors.h"
#include "media/one_picture.h"

/* Resolves the look for one picture, and replaces its models by what they predict for it. `lost` is
 * how far that is from the live result. Free `frozen` even after a failure. */
bool freeze_look(run *r, const loaded_look *l, const picture_source *source, resolved_look *frozen,
                 lg_deviation *lost, lg_error *error);

#endif
