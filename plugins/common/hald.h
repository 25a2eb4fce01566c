#ifndef PLUGINS_HALD_H
#define PLUGINS_HALD_H

#include <lutgrade/lut.h>

/* Reads a Hald image or tiles from a PNG, with its values as stored. `error` must not be NULL. */
lg_status hald_read(const char *path, lg_lut **lut, lg_error *error);

#endif
