/* A look for each file: steps that are chosen by an input's name, or else by its reel. */
#ifndef APP_LUT_CHOOSERS_H
#define APP_LUT_CHOOSERS_H

#include <lutgrade/cdl.h>

#include "lut/load.h"

/* Chooses among the corrections of an ALE, an EDL or a collection. It takes over `list`. Both calls
 * borrow `step`. */
step_chooser *choose_from_list(lg_cdl_list *list, const step_settings *step,
                               const lut_loader *loader);

/* Chooses among the files in the folder step->text, and reads each when it is chosen. NULL on
 * failure. */
step_chooser *choose_from_folder(const step_settings *step, const lut_loader *loader,
                                 lg_error *error);

/* The correction that FILE#ID names. `path` is for messages. */
bool find_correction(const lg_cdl_list *list, const char *id, const char *path, lg_cdl *cdl,
                     lg_error *error);

#endif
