/* The kernels behind lutgrade/ops.h. The library checks a call and describes it as a job, and the
 * same job runs on either device. Strides count elements. An absent tensor has NULL data. */
#ifndef LG_KERNELS_OPERATORS_H
#define LG_KERNELS_OPERATORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lg_op_type {
    LG_OP_F32,
    LG_OP_F16,
    LG_OP_BF16,
    LG_OP_F64
} lg_op_type;

#define LG_OP_SIZE(type) ((type) == LG_OP_F32 ? 4 : (type) == LG_OP_F64 ? 8 : 2)

/* The inner loops of the CPU kernels, one set for each instruction set. */
typedef struct lg_spans lg_spans;
extern const lg_spans lg_spans_c, lg_spans_avx2, lg_spans_avx512, lg_spans_neon;

typedef struct lg_op_context {
    const lg_spans *spans; /* on the CPU */
    void *stream;          /* on CUDA */
    void *scratch;         /* uninitialised, on the kernel's device */
} lg_op_context;

typedef struct lg_op_kernel {
    int (*run)(const void *job, const lg_op_context *context); /* 0, or a cudaError_t */
    size_t (*scratch_bytes)(const void *job);                  /* NULL if it needs none */
} lg_op_kernel;

#define LG_OP_KERNEL(name) extern const lg_op_kernel lg_c_##name, lg_cuda_##name

/* Trilinear and quadrilinear lookup. Axes 0 to 2 are red, green and blue; 3 is the context. */

typedef struct lg_op_plane {
    float *data;
    int64_t batch; /* stride */
} lg_op_plane;

typedef struct lg_lookup_grid {
    int axes; /* 3 or 4 */
    int nodes[4];
    int pitch[4]; /* between neighbouring nodes */
    int size;     /* of one output channel */
    float binsize;
    float density[4]; /* cells for each unit of input */
} lg_lookup_grid;

typedef struct lg_lookup_job {
    lg_lookup_grid grid;
    int64_t batch, pixels; /* neither is 0 */
    lg_op_plane in[4], din[4];
    lg_op_plane out[3], dout[3];
    const float *table[3];
    float *dtable[3];
} lg_lookup_job;

LG_OP_KERNEL(lookup_forward);
LG_OP_KERNEL(lookup_input_gradient);
LG_OP_KERNEL(lookup_table_gradient);

/* Attention. Both steps, forward and backward, are made of two products over a list of pairs. */

/* The pairs, grouped by one of their ends. Row r has slots start[r] to start[r + 1] - 1. */
typedef struct lg_pair_index {
    int64_t rows, others; /* how many there are at this end, and at the other */
    int64_t longest;      /* the most slots in a row; known only on the CPU */
    const int64_t *start; /* [rows + 1] */
    const int32_t *other; /* [slots]: the row at the other end */
    const int64_t *pair;  /* [slots]: the pair's place in the caller's list; NULL if the slot's */
} lg_pair_index;

typedef struct lg_pairs_report {
    int64_t bad;       /* 1 + the place of the last index out of range, or 0 */
    int64_t reordered; /* 0 if the pairs were grouped already */
    int64_t longest;
} lg_pairs_report;

/* Fills the arrays of an index. They mean nothing if the report is bad. */
typedef struct lg_pairs_job {
    int64_t count, rows;
    const int32_t *own, *opposite; /* [count]: each pair's row at this end, and at the other */
    int64_t *start, *pair;
    int32_t *other;
    lg_pairs_report *report;
} lg_pairs_job;

LG_OP_KERNEL(pairs_group);

typedef struct lg_attention_job {
    lg_op_type type;
    lg_pair_index index;
    int64_t heads, dim; /* neither index.rows nor heads is 0 */
    void *pairs;        /* [pairs, heads] */
    void *rows;         /* [index.rows, heads, dim] */
    const void *others; /* [index.others, heads, dim] */
    int64_t row_stride, other_stride;
    const void *probabilities; /* [pairs, heads] */
    bool accumulate;
} lg_attention_job;

LG_OP_KERNEL(attention_dots);             /* pairs = rows . others */
LG_OP_KERNEL(attention_sums);             /* rows = the sum of pairs * others */
LG_OP_KERNEL(attention_softmax_forward);  /* pairs, in place */
LG_OP_KERNEL(attention_softmax_backward); /* likewise, given the probabilities */

/* Softmax */

typedef struct lg_softmax_job {
    lg_op_type type;
    int64_t groups, rows, columns, dim; /* only dim may be 0 */
    void *p;                            /* [groups, rows, columns] */
    const void *dout;                   /* [groups, rows, dim] */
    const void *values;                 /* [groups, columns, dim] */
} lg_softmax_job;

LG_OP_KERNEL(softmax_forward);
LG_OP_KERNEL(softmax_backward);

/* SwiGLU. Axis 0 is the innermost. */

enum {
    LG_SWIGLU_RANK = 8
};

enum lg_swiglu_operand {
    LG_SWIGLU_INPUT,
    LG_SWIGLU_GATE,
    LG_SWIGLU_OUT, /* dout, in the backward pass */
    LG_SWIGLU_DINPUT,
    LG_SWIGLU_DGATE,
    LG_SWIGLU_OPERANDS
};

typedef struct lg_swiglu_job {
    lg_op_type type;
    int rank;
    int64_t rows; /* the product of all axes but the first; neither it nor shape[0] is 0 */
    int64_t shape[LG_SWIGLU_RANK];
    void *data[LG_SWIGLU_OPERANDS];
    int64_t strides[LG_SWIGLU_OPERANDS][LG_SWIGLU_RANK];
} lg_swiglu_job;

LG_OP_KERNEL(swiglu_forward);
LG_OP_KERNEL(swiglu_backward);

/* Causal convolution */

typedef struct lg_op_view {
    void *data;
    int64_t batch, channel, step; /* strides */
} lg_op_view;

typedef struct lg_conv1d_job {
    lg_op_type type, weight_type;
    int64_t batch, channels, length, width; /* only length may be 0 */
    bool silu;
    lg_op_view x, out, dx, dout;
    lg_op_view weight, dweight; /* a step is a tap */
    const void *bias;
    float *dbias;
    const int32_t *seq_idx;
    /* The history before x and after it: initial and final states, or the cache as both. */
    lg_op_view before, after, dbefore, dafter;
    int64_t state_rows, state_length;
    const int32_t *seqlens, *indices;
    int32_t *fault;
} lg_conv1d_job;

LG_OP_KERNEL(conv1d_forward); /* also the update */
LG_OP_KERNEL(conv1d_backward);

#ifdef __cplusplus
}
#endif

#endif
