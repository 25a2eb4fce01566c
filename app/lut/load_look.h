#ifndef APP_LUT_LOAD_LOOK_H
#define APP_LUT_LOAD_LOOK_H

#include "base/error.h"
#include "base/reporter.h"
#include "look/look.h"

/* Reads each file once, and hashes the bytes that it read. `settings` must outlive the look. Free
 * the look even after a failure. */
bool load_look(loaded_look *l, const look_settings *settings, const reporter *warnings,
               lg_error *error);

#endif
