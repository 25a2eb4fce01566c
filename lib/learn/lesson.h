/* One pass of the model over a few scenes, and its loss. */
#ifndef LG_LEARN_LESSON_H
#define LG_LEARN_LESSON_H

#include "learn/network.h"
#include "learn/scene.h"

enum {
    LG_BATCH = 32 /* the most scenes in a lesson */
};

/* A mean square below which nothing is gained. */
#define LG_ERROR_FLOOR 1e-4f

/* Scenes as the network takes them, in host memory. */
typedef struct lg_batch {
    lg_scene scenes[LG_BATCH];
    float tokens[LG_BATCH][LG_TOKENS * LG_TOKEN_FEATURES];
    float statistics[LG_BATCH][LG_STATISTICS];
    float before[LG_BATCH][3 * LG_PROBES];
    float wanted[LG_BATCH][3 * LG_PROBES];
    /* On each axis, the weights that take the context map to the probes. */
    float across[LG_BATCH][LG_PROBE_SIDE * LG_CONTEXT_SIDE];
    float down[LG_BATCH][LG_PROBE_SIDE * LG_CONTEXT_SIDE];
} lg_batch;

/* Renders scene `i` into the rest of the batch, on a CPU engine. */
void lg_batch_prepare(lg_batch *b, int i, lg_engine *host);

typedef struct lg_lesson {
    lg_network network;
    lg_var difference; /* takes frames to their second differences */
} lg_lesson;

void lg_lesson_open(lg_lesson *l, lg_device device, lg_cpu_level level, int pictures);

typedef struct lg_lesson_plan {
    int first;      /* scene of the batch */
    bool clip;      /* the scenes are its frames */
    bool adds_base; /* what is wanted is the scene through the model's base */
    float weight;   /* of each scene in the loss; if it is 0, no gradient is taken */
} lg_lesson_plan;

typedef struct lg_marks {
    double loss;            /* the sum over the scenes, before their weight */
    float errors[LG_BATCH]; /* mean squares */
    float flicker;          /* likewise */
} lg_marks;

/* Adds to the gradients that the network is bound to. Asking for `marks` waits for the device. */
void lg_lesson_run(lg_lesson *l, const lg_batch *b, lg_lesson_plan plan, lg_marks *marks);

#endif
