/* The middle of the pipeline: from a decoded frame to one that the encoder takes. */
#ifndef APP_VIDEO_GRADER_H
#define APP_VIDEO_GRADER_H

#include "render/renderer.h"
#include "video/encoder.h"
#include "video/frames.h"

typedef struct grader {
    job *job;
    const source *source;
    const picture_spec *spec;
    renderer *renderer; /* the one in use */
    renderer cpu;
    frame_pool pool;
    converter before, after; /* for what the library does not read, or write */
} grader;

/* Whether --device, and the size of the job, call for a card. */
bool grader_wants_gpu(const source *s);

/* Fails the task if it must have the card that `why` rules out. */
bool grader_do_without_gpu(job *t, const lg_error *why);

/* Borrows the card, if there is one and it works. Needs grader_close even after a failure. */
bool grader_open(grader *g, const source *s, const picture_spec *spec, renderer *on_gpu);
void grader_close(grader *g);

/* The graded frame, or NULL after failing the task. It may take over the pixels of `in`, unless
 * something else refers to them. */
AVFrame *grader_run(grader *g, const AVFrame *in);

#endif
