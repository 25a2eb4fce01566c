/* The middle of the pipeline: from a decoded frame to one that the encoder takes. */
#ifndef APP_VIDEO_GRADER_H
#define APP_VIDEO_GRADER_H

#include "system/crew.h"
#include "video/card.h"
#include "video/encoder.h"
#include "video/frames.h"

typedef struct grader {
    task *task;
    const source *source;
    const picture_spec *spec;
    card *card; /* NULL on the CPU */
    crew *crew;
    lg_plan *plan;
    lg_predictor *predictor;
    lg_format planned; /* the input that `plan` is for */
    frame_pool pool;
    converter before, after; /* for what the library does not read, or write */
} grader;

/* Whether --device, and the size of the job, call for a card. */
bool grader_wants_card(const source *s);

/* Fails the task if it must have the card that `why` rules out. */
bool grader_do_without_card(task *t, const lg_error *why);

/* Borrows the card, if there is one and it works. Needs grader_close even after a failure. */
bool grader_open(grader *g, const source *s, const picture_spec *spec, card *c);
void grader_close(grader *g);

/* The graded frame, or NULL after failing the task. It may take over the pixels of `in`, unless
 * something else refers to them. */
AVFrame *grader_run(grader *g, const AVFrame *in);

#endif
