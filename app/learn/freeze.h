/* For `bake`: a look with models becomes the plain LUTs that it is for the picture at --from. */
#ifndef APP_LEARN_FREEZE_H
#define APP_LEARN_FREEZE_H

#include "cli/options.h"

/* What freezing leaves out of that picture, in codes of 255. */
typedef struct local_part {
    double worst, mean;
} local_part;

bool has_model(const options *o);

/* Replaces *look, unless it fails. */
bool freeze_look(lg_look **look, const options *o, local_part *lost, lg_error *error);

#endif
