/* Grades one stream of frames, while its settings change. */
#ifndef PLUGINS_GRADER_H
#define PLUGINS_GRADER_H

#include <lutgrade/learn.h>

/* Starts as zeros. */
typedef struct grader {
    lg_plan *plan;           /* NULL if there is no look */
    lg_predictor *predictor; /* NULL unless the plan has a model */
} grader;

/* Where a frame stands to the one before. */
typedef enum frame_order {
    FRAME_NEXT,
    FRAME_AGAIN, /* a redraw */
    FRAME_AFTER_SEEK
} frame_order;

/* Plans for a new look or format. If the models are the same, they keep their history. A failure
 * leaves the grader with no look. */
lg_status grader_set(grader *g, const lg_look *look, const lg_format *in, const lg_format *out,
                     lg_interpolation interpolation, lg_error *error);

/* Frees everything, and leaves it with no look. */
void grader_clear(grader *g);

/* Needs a look. With no model, threads may call this at once. */
lg_status grader_run(const grader *g, frame_order order, const lg_image *in, const lg_image *out,
                     lg_error *error);

#endif
