/* What one step of the look does, from a file, a name or numbers. After a failure of any call,
 * content->look is still the caller's to destroy. */
#ifndef APP_LUT_CONTENT_H
#define APP_LUT_CONTENT_H

#include <lutgrade/cdl.h>

#include "lut/load.h"

/* A LUT or a model. content->look is NULL for a photo that the loader skips. */
bool content_from_file(step_content *content, const step_settings *step, const char *name,
                       const lut_loader *loader, lg_error *error);

/* Adds the correction to `hash`. */
bool content_from_cdl(step_content *content, const step_settings *step, const lg_cdl *cdl,
                      uint64_t *hash, const reporter *warnings, lg_error *error);

/* The same for a file with one correction, which goes into the loader's digest. */
bool content_from_cdl_file(step_content *content, const step_settings *step, const char *path,
                           const lut_loader *loader, lg_error *error);

bool load_cdl_list(const char *path, const reporter *warnings, lg_cdl_list **list, lg_error *error);

#endif
