/* A model's shape and its weights. Changing a constant here makes a new format version. */
#ifndef LG_LEARN_MODEL_H
#define LG_LEARN_MODEL_H

#include <stdatomic.h>

#include <lutgrade/learn.h>

#include "learn.h"

enum {
    LG_TOKEN_WIDTH = 32,
    LG_TOKEN_HIDDEN = 48,
    LG_HEADS = 2,
    LG_QUERIES = 4,
    LG_HEAD_WIDTH = 128,

    LG_TONE_CONTROLS = 3 * LG_CHANNEL_CONTROLS,
    LG_GLOBAL_BASES = 4,
    LG_LOCAL_BASES = 3,
    LG_CONTROLS = LG_TONE_CONTROLS + LG_GLOBAL_BASES + LG_LOCAL_BASES,

    LG_GLOBAL_SIZE = 17,
    LG_LOCAL_SIZE = 9,
    LG_BASE_SIZE = 33,

    LG_TAPS = 32,
    LG_WINDOWS = 8,    /* the taps are a learned blend of these */
    LG_MEAN_WINDOW = 0 /* the one that is a plain mean */
};

/* The parts of a gated layer are adjacent: input, gate, output. */
typedef enum lg_parameter_id {
    LG_EMBED,
    LG_ATTENTION_IN,
    LG_ATTENTION_OUT,
    LG_TOKEN_MLP,
    LG_CONTEXT = LG_TOKEN_MLP + 3,
    LG_POOL_QUERIES,
    LG_FROM_POOL,
    LG_FROM_STATISTICS,
    LG_HEAD_MLP_1,
    LG_HEAD_MLP_2 = LG_HEAD_MLP_1 + 3,
    LG_TO_CONTROLS = LG_HEAD_MLP_2 + 3,
    LG_TO_GATE,
    LG_CONTROL_TAPS,
    LG_CONTEXT_TAPS,
    LG_GLOBAL_TABLES,
    LG_LOCAL_TABLES,
    LG_PARAMETERS
} lg_parameter_id;

typedef struct lg_parameter {
    const char *name;
    int rows, columns;
    float spread; /* of its initial values, in units of 1 / sqrt(rows) */
    float rate;   /* multiplies the learning rate */
    int size;     /* nodes a side, if it holds tables */
} lg_parameter;

extern const lg_parameter lg_parameters[LG_PARAMETERS];

/* Where a parameter begins among the weights. LG_PARAMETERS gives their number. */
int lg_parameter_offset(int id);

struct lg_model {
    atomic_int references;
    int steps, examples;
    int format_version;                     /* of its file */
    unsigned guards;                        /* LG_GUARD_ bits */
    char input_space[LG_SPACE_NAME_BYTES];  /* a built-in space's name, or "" */
    char output_space[LG_SPACE_NAME_BYTES]; /* likewise */
    int base_size;                          /* LG_BASE_SIZE, or 2 for the identity */
    float weights[]; /* the parameters, then the base as [3, blue, green, red] */
};

/* With zero weights and the identity as its base. NULL if out of memory. */
lg_model *lg_model_allocate(int base_size);
lg_model *lg_model_share(const lg_model *model);

/* The size of `weights`, with the base. */
size_t lg_model_bytes(const lg_model *model);

/* Whether no prediction may move this node of a table: black, and under LG_GUARD_MENDING the cell
 * at white. The basis tables are 0 there. */
bool lg_node_is_pinned(const lg_model *model, int size, int node);

/* Sets the initial weights for training, with which the model changes no colour. Set its guards
 * first. */
void lg_model_initialize(lg_model *model, uint64_t seed);

/* Fills planes of R, G and B with the colours of a cube's nodes, `copies` times over. */
void lg_cube_colors(float *planes, int size, int copies);

#endif
