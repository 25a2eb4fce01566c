#ifndef APP_PHOTO_STUDIO_H
#define APP_PHOTO_STUDIO_H

#include "photo/accelerator.h"
#include "photo/photo.h"
#include "system/budget.h"

struct studio {
    const options *options;
    const lg_look *look;
    buffer lut_space; /* a profile; empty for sRGB */
    budget memory;
    accelerator *card; /* NULL on the CPU */
    char card_name[280];
    atomic_bool noted_wide_gamut;
};

/* `profile` is the still's profile_of. Free the treatment even after a failure. */
bool treatment_plan(treatment *t, const studio *s, const still *source, span profile,
                    lg_error *error);
void treatment_free(treatment *t);

/* Turns a still that has been read into one to write as `type`, all but its pixels. */
void still_retarget(still *s, picture_type type, const photo_options *o);

/* Grades the EXIF thumbnail, and drops the thumbnails that it cannot grade. */
void grade_thumbnails(still *s, const treatment *t);

#endif
