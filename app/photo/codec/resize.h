#ifndef APP_PHOTO_CODEC_RESIZE_H
#define APP_PHOTO_CODEC_RESIZE_H

#include "photo/codec/still.h"
#include "run/run.h"

/* Scales the picture and any further channels on the CPU, and corrects the size in the EXIF. */
bool still_resize(still *s, const scale_settings *scale, run *owner, lg_error *error);
bool still_resize_to(still *s, int width, int height, run *owner, lg_error *error);

/* At most how much more memory that takes. */
double resizing_bytes(const still *s, const scale_settings *scale);

#endif
