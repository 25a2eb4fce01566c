/* The operators as problems. Each function fills an empty problem with random operands, which the
 * enums index, and which a test may change before problem_upload. */
#ifndef TESTS_OPS_PROBLEMS_H
#define TESTS_OPS_PROBLEMS_H

#include "ops/problems/problem.h"

enum {
    LUT_IMAGE,
    LUT_CONTEXT,
    LUT_TABLE,
    LUT_OUT,
    LUT_DOUT,
    LUT_DIMAGE,
    LUT_DCONTEXT,
    LUT_DTABLE
};

typedef struct lookup_shape {
    int64_t batch, height, width;
    int nodes, contexts; /* no contexts: trilinear */
} lookup_shape;

void lookup_problem(problem *p, lookup_shape s);

enum {
    ATT_INDEX0,
    ATT_INDEX1,
    ATT_QUERIES,
    ATT_KEYS,
    ATT_PAIRS,
    ATT_DQUERIES,
    ATT_DKEYS,
    ATT_DPAIRS,
    ATT_SCORES,
    ATT_DSCORES,
    ATT_PROBABILITIES
};

typedef enum attention_step {
    SCORES,
    PAIR_SOFTMAX,
    VALUES
} attention_step;

typedef struct attention_shape {
    lg_dtype dtype;
    int64_t queries, keys, pairs, heads, dim;
    bool sorted; /* by query */
} attention_shape;

/* The queries are q or out, and the keys are k or v. This also makes p->pairs. */
void attention_problem(problem *p, attention_step step, attention_shape s);

enum {
    SOFT_X,
    SOFT_P,
    SOFT_PROBABILITIES,
    SOFT_VALUES,
    SOFT_DOUT,
    SOFT_DP,
    SOFT_DX
};

typedef struct softmax_shape {
    lg_dtype dtype;
    int groups, rows, columns, dim;
    bool masked; /* a bias of -1e9 on a third of the entries */
} softmax_shape;

void softmax_problem(problem *p, softmax_shape s);

enum {
    GLU_INPUT,
    GLU_GATE,
    GLU_OUT,
    GLU_DOUT,
    GLU_DINPUT,
    GLU_DGATE
};

/* With p->in_place, out replaces the gate, and the gradients replace the input and the gate. */
void swiglu_problem(problem *p, lg_tensor like);

enum {
    CONV_X,
    CONV_WEIGHT,
    CONV_BIAS,
    CONV_SEQ_IDX,
    CONV_BEFORE,
    CONV_OUT,
    CONV_AFTER,
    CONV_DOUT,
    CONV_DAFTER,
    CONV_DX,
    CONV_DWEIGHT,
    CONV_DBIAS,
    CONV_DBEFORE,
    CONV_SEQLENS,
    CONV_INDICES
};

typedef struct conv1d_shape {
    lg_dtype dtype, weight_dtype;
    int64_t batch, dim, length, width;
    bool channel_last, bias, silu, states;
    int sequences; /* the most that a row packs; 0 for no seq_idx */
} conv1d_shape;

/* With p->in_place, the final states replace the initial ones. */
void conv1d_problem(problem *p, conv1d_shape s);

/* Forward only. With `pool` rows, the cache has indices, some of them negative. */
void conv1d_update_problem(problem *p, conv1d_shape s, int64_t state_length, bool ring,
                           int64_t pool);

#endif
