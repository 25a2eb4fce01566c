#ifndef APP_PHOTO_PHOTO_GRADER_H
#define APP_PHOTO_PHOTO_GRADER_H

#include "photo/gpu_photos.h"
#include "photo/photo.h"

struct photo_grader {
    run *run;
    const photo_settings *settings;
    gpu_photos *gpu; /* NULL on the CPU */
    char gpu_name[DEVICE_NAME_BYTES];
    atomic_bool noted_wide_gamut;
};

/* Turns a still that has been read into one to write as `type`, all but its pixels. */
void still_retarget(still *s, picture_type type, const photo_settings *o);

/* Grades the EXIF thumbnail, and drops the thumbnails that it cannot grade. */
void grade_thumbnails(still *s, run *r, const resolved_look *look);

#endif
