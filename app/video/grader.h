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

/* Chooses the device. Needs grader_close even after a failure. */
bool grader_open(grader *g, const source *s, const picture_spec *spec);
void grader_close(grader *g);

/* A new frame, or NULL after failing the task. `in` is only read: its decoder may still need it. */
AVFrame *grader_run(grader *g, const AVFrame *in);

#endif
