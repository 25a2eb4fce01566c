/* For `bake`: a look with models becomes the plain LUTs that it amounts to for one picture. */
#ifndef APP_LEARN_FREEZE_H
#define APP_LEARN_FREEZE_H

#include "lut/colors.h"
#include "media/one_picture.h"

/* `lost` gets what that leaves out: the part of the models that varies across the picture. Destroy
 * *frozen even after a failure. */
bool freeze_look(run *r, const loaded_look *l, const picture_source *source, lg_look **frozen,
                 deviation *lost, lg_error *error);

#endif
