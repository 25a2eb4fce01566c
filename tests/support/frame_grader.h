/* A look with a model, ready to grade a stream of pictures on a target. Ends the process if a call
 * fails. */
#ifndef TESTS_SUPPORT_FRAME_GRADER_H
#define TESTS_SUPPORT_FRAME_GRADER_H

#include <lutgrade/learn.h>

#include "support/picture.h"

typedef struct frame_grader {
    const target *target;
    lg_plan *plan;
    lg_predictor *predictor;
} frame_grader;

/* A look of one built-in step. */
lg_look *look_named(const char *name, float strength);

frame_grader frame_grader_open(const target *t, const lg_look *look, const lg_format *format);
void frame_grader_close(frame_grader *v);

/* Predicts and grades, between images in the target's memory. */
void frame_grader_run(const frame_grader *v, const lg_image *in, const lg_image *out);

/* The same through a copy of a picture's memory, into a new picture. */
picture frame_grader_grade(const frame_grader *v, const picture *in);

/* One picture on its own, in plain C. */
picture grade_in_c(const lg_look *look, const picture *in);

#endif
