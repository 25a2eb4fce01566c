/* Grades the pictures and clips that follow a JPEG's main picture. */
#ifndef APP_PHOTO_ATTACHMENTS_H
#define APP_PHOTO_ATTACHMENTS_H

#include "photo/codec/still.h"
#include "photo/photo.h"

/* Fails the job. `strip` applies within each. A damaged picture is dropped with a warning. */
bool grade_attachments(job *j, still *s, const resolved_look *look, unsigned strip,
                       clip_grader *grade_clip);

#endif
