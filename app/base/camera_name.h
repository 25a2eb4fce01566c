#ifndef APP_BASE_CAMERA_NAME_H
#define APP_BASE_CAMERA_NAME_H

#include "base/bytes.h"

/* "Sony ILCE-7SM3" from a make and a model, either of which may be empty, padded or terminated.
 * A model that begins with the make's first word stands alone. */
void join_camera_name(span make, span model, char *name, size_t size);

#endif
