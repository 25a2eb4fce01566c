/* Makes photos of a clip's frames. */
#ifndef APP_PHOTO_FROM_CLIP_H
#define APP_PHOTO_FROM_CLIP_H

#include "photo/formats.h"
#include "render/frame_view.h"
#include "render/renderer.h"
#include "run/job.h"

/* Set the first three; the rest start as zeros. Failures go to the clip's job. */
typedef struct frame_grader {
    job *clip;
    const photo_settings *settings;
    const photo_format *format;
    resolved_look look;
    renderer renderer;
} frame_grader;

/* Resolves the look, unless that has been done. */
bool frame_grader_start(frame_grader *g, const frame_view *frame);
void frame_grader_close(frame_grader *g);

/* A model is steadied over the frames that have been graded before. NULL on failure. */
struct still *frame_grader_grade(frame_grader *g, const frame_view *frame);

/* Turns, scales and encodes a graded frame as the output of `j`. Any thread may call it. */
bool graded_frame_write(const frame_grader *g, struct still *graded, job *j);
void graded_frame_free(struct still *graded); /* accepts NULL */

#endif
