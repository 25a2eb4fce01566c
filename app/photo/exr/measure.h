/* Checks an EXR's headers against the limits, since OpenEXR allocates whatever they ask for. */
#ifndef APP_PHOTO_EXR_MEASURE_H
#define APP_PHOTO_EXR_MEASURE_H

#include "base/bytes.h"
#include "base/error.h"

typedef struct exr_size {
    span headers;   /* the start of the file, up to its tables of offsets */
    double samples; /* in all channels of all parts */
} exr_size;

bool exr_measure(span file, exr_size *size, lg_error *error);

#endif
