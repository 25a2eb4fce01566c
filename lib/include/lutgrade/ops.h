/* Differentiable operators for learned colour grading, on the CPU and on CUDA.
 * docs/operators.md has the formulas. These rules hold beside those in base.h.
 *
 *  - Results come first. `dx` is the gradient of the loss with respect to `x` and has its shape.
 *  - Gradients of parameters (tables, weights, biases) are added to their buffers. Every other
 *    result overwrites. A backward call skips each gradient that is NULL.
 *  - A result must not share memory with another argument, except where that is offered.
 *  - f16 and bf16 are widened to f32 for all arithmetic and rounded once, when stored.
 *  - The same call on the same machine gives the same bits.
 *  - A CPU call works on the calling thread. A CUDA call enqueues its work and returns.
 *  - Empty tensors are valid.
 */
#ifndef LUTGRADE_OPS_H
#define LUTGRADE_OPS_H

#include <stdbool.h>
#include <stdint.h>

#include <lutgrade/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tensors */

typedef enum lg_dtype {
    LG_DTYPE_F32 = 0,
    LG_DTYPE_F16 = 1,
    LG_DTYPE_BF16 = 2,
    LG_DTYPE_F64 = 3, /* SwiGLU only */
    LG_DTYPE_I32 = 4  /* indices */
} lg_dtype;

#define LG_MAX_RANK 8

/* A view of the caller's memory: element (i, j, ...) is data[i * strides[0] + j * strides[1] ...].
 * Strides count elements and may be negative, or zero in an input. `data` needs only the alignment
 * of one element. "Dense" means row-major without gaps. This struct will not grow. */
typedef struct lg_tensor {
    void *data;
    lg_dtype dtype;
    int rank;
    int64_t shape[LG_MAX_RANK];
    int64_t strides[LG_MAX_RANK];
} lg_tensor;

/* The bytes of one element, or 0 if `dtype` is not an lg_dtype. */
LG_API size_t lg_dtype_size(lg_dtype dtype);

/* These make views and touch no element. A bad argument gives a view of rank -1, which they pass
 * on and every operator refuses. */
LG_API lg_tensor lg_tensor_dense(void *data, lg_dtype dtype, int rank, const int64_t *shape);
LG_API lg_tensor lg_tensor_slice(lg_tensor tensor, int axis, int64_t first, int64_t count);
LG_API lg_tensor lg_tensor_transpose(lg_tensor tensor, int axis, int other_axis);

#ifndef __cplusplus
/* A dense tensor with its shape in line: LG_TENSOR(pixels, LG_DTYPE_F32, 1, 3, height, width). */
#define LG_TENSOR(data, dtype, ...)                                            \
    lg_tensor_dense((void *)(data), dtype,                                     \
                    (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), \
                    (int64_t[]){__VA_ARGS__})
#endif

typedef struct lg_op_options {
    size_t struct_size;
    lg_device device; /* where the work runs and all tensors are, indices included */
    lg_cpu_level cpu_level;
    bool accumulate; /* add to the results; lg_attention_scores_* and lg_attention_values_* only */
    void *stream;
} lg_op_options;

/* Colour lookup tables
 *
 * All f32. Node i of a colour axis is at i * binsize, and node i of the context axis at
 * i / (K - 1). Inputs are clamped to the table, and have no gradient outside it. A NaN input makes
 * its pixel NaN.
 *
 *   image, out   [batch, 3, ...]   the pixel axes, one or more, are dense
 *   context      [batch, 1, ...]   likewise; it may be a channel of the image's buffer
 *   table        [3, D, D, D]      blue, green, red; dense but for the first axis; D >= 2
 *                [3, K, D, D, D]   for the quadrilinear table; K >= 2
 *
 * The backward calls read `table` only for dimage and dcontext. Without those it may be NULL.
 */

LG_API lg_status lg_trilinear_forward(const lg_tensor *out, const lg_tensor *image,
                                      const lg_tensor *table, float binsize,
                                      const lg_op_options *options, lg_error *error);

LG_API lg_status lg_trilinear_backward(const lg_tensor *dimage, const lg_tensor *dtable,
                                       const lg_tensor *dout, const lg_tensor *image,
                                       const lg_tensor *table, float binsize,
                                       const lg_op_options *options, lg_error *error);

LG_API lg_status lg_quadrilinear_forward(const lg_tensor *out, const lg_tensor *context,
                                         const lg_tensor *image, const lg_tensor *table,
                                         float binsize, const lg_op_options *options,
                                         lg_error *error);

LG_API lg_status lg_quadrilinear_backward(const lg_tensor *dcontext, const lg_tensor *dimage,
                                          const lg_tensor *dtable, const lg_tensor *dout,
                                          const lg_tensor *context, const lg_tensor *image,
                                          const lg_tensor *table, float binsize,
                                          const lg_op_options *options, lg_error *error);

/* Index-pair attention
 *
 * Pair m lets query index0[m] attend to key index1[m]. One dtype of f32, f16 and bf16.
 *
 *   q, out   [queries, heads, dim]   dense but for the first axis
 *   k, v     [keys, heads, dim]      likewise
 *   attn     [pairs, heads]          dense, in the order that the pairs were given
 */

/* A list of pairs, checked once and indexed both by query and by key. */
typedef struct lg_pairs lg_pairs;

/* Copies index0 and index1: dense i32 [pairs], in any order, repeats allowed. An index out of range
 * is an error. On CUDA this waits for the stream, so that no later call has to. The list serves
 * calls on the same device, and on CUDA in the same context, on any stream. */
LG_API lg_status lg_pairs_create(lg_pairs **pairs, const lg_tensor *index0, const lg_tensor *index1,
                                 int64_t queries, int64_t keys, const lg_op_options *options,
                                 lg_error *error);

/* Accepts NULL. Work that uses the list must have finished. */
LG_API void lg_pairs_destroy(lg_pairs *pairs);

/* Step 1: attn[m] = q[index0[m]] . k[index1[m]] for each head, unscaled. */
LG_API lg_status lg_attention_scores_forward(const lg_tensor *attn, const lg_tensor *q,
                                             const lg_tensor *k, const lg_pairs *pairs,
                                             const lg_op_options *options, lg_error *error);

LG_API lg_status lg_attention_scores_backward(const lg_tensor *dq, const lg_tensor *dk,
                                              const lg_tensor *dattn, const lg_tensor *q,
                                              const lg_tensor *k, const lg_pairs *pairs,
                                              const lg_op_options *options, lg_error *error);

/* Between the steps: a softmax, in place, over the pairs that share a query, for each head. */
LG_API lg_status lg_attention_softmax_forward(const lg_tensor *attn, const lg_pairs *pairs,
                                              const lg_op_options *options, lg_error *error);

/* Turns dattn, in place, from the gradient of the probabilities `attn` into that of the scores. */
LG_API lg_status lg_attention_softmax_backward(const lg_tensor *dattn, const lg_tensor *attn,
                                               const lg_pairs *pairs, const lg_op_options *options,
                                               lg_error *error);

/* Step 2: out[n] is the sum of attn[m] * v[index1[m]] over the pairs of query n, or 0. */
LG_API lg_status lg_attention_values_forward(const lg_tensor *out, const lg_tensor *attn,
                                             const lg_tensor *v, const lg_pairs *pairs,
                                             const lg_op_options *options, lg_error *error);

LG_API lg_status lg_attention_values_backward(const lg_tensor *dattn, const lg_tensor *dv,
                                              const lg_tensor *dout, const lg_tensor *attn,
                                              const lg_tensor *v, const lg_pairs *pairs,
                                              const lg_op_options *options, lg_error *error);

/* Softmax
 *
 * Dense tensors, in one dtype of f32, f16 and bf16.
 */

/* Along the last axis, in place. -inf gives 0. A row with +inf or NaN, or all -inf, gives NaN. */
LG_API lg_status lg_softmax_forward(const lg_tensor *x, const lg_op_options *options,
                                    lg_error *error);

/* The backward pass of out = softmax(x) values, to x. It overwrites p = softmax(x) with dx, so
 * compute dvalues = p^T dout first.
 *
 *   p [..., queries, keys]   dout [..., queries, dim]   values [..., keys, dim]
 */
LG_API lg_status lg_softmax_backward(const lg_tensor *p, const lg_tensor *dout,
                                     const lg_tensor *values, const lg_op_options *options,
                                     lg_error *error);

/* SwiGLU
 *
 * Tensors of one shape and one floating dtype, each with any strides. A result may be exactly the
 * same view as an input.
 */

/* out = input * silu(gate) */
LG_API lg_status lg_swiglu_forward(const lg_tensor *out, const lg_tensor *input,
                                   const lg_tensor *gate, const lg_op_options *options,
                                   lg_error *error);

LG_API lg_status lg_swiglu_backward(const lg_tensor *dinput, const lg_tensor *dgate,
                                    const lg_tensor *dout, const lg_tensor *input,
                                    const lg_tensor *gate, const lg_op_options *options,
                                    lg_error *error);

/* Causal depthwise convolution
 *
 * Activations and states share one dtype of f32, f16 and bf16; weight and bias share another.
 * Strides are free unless marked dense, so channel-last data is a transposed view.
 */

/* The inputs of all three calls. Only x and weight are required. */
typedef struct lg_conv1d_inputs {
    size_t struct_size;
    const lg_tensor *x;      /* [batch, dim, length] */
    const lg_tensor *weight; /* [dim, width]; the last tap multiplies the current step */
    const lg_tensor *bias;   /* [dim], dense */
    bool silu;               /* apply SiLU to the output */
    /* [batch, dim, width - 1]: the steps before x, oldest first. Zeros if NULL. */
    const lg_tensor *initial_states;
    /* Dense i32 [batch, length]. A step sees only steps with its own id, and a negative id marks
     * padding, whose output is 0. Not with states of any kind. */
    const lg_tensor *seq_idx;
} lg_conv1d_inputs;

typedef struct lg_conv1d_gradients {
    size_t struct_size;
    const lg_tensor *dx;
    const lg_tensor *dweight; /* f32, whatever the weight's dtype */
    const lg_tensor *dbias;   /* likewise; dense */
    const lg_tensor *dinitial_states;
} lg_conv1d_gradients;

/* What a stream remembers between calls of lg_conv1d_update. Only `state` is required. */
typedef struct lg_conv1d_cache {
    size_t struct_size;
    const lg_tensor *state; /* [batch, dim, S] with S >= width - 1, oldest first */
    /* Dense i32 [batch]: the steps seen so far, which the caller advances. With it the state is a
     * ring that holds step n in slot n mod S. */
    const lg_tensor *seqlens;
    /* Dense i32 [batch]: each row's own row in a `state` of any number of rows. A negative index
     * gives an output of 0 and touches no state. */
    const lg_tensor *indices;
    /* An index beyond the state, or a negative seqlen, is an error, and to find one on CUDA the
     * call waits for the stream. Point this at memory that the device can write and it does not:
     * such a row then acts as if its index were negative, and sets *fault to 1. */
    int32_t *fault;
} lg_conv1d_cache;

/* `out` has x's shape. final_states, [batch, dim, width - 1], receives the last inputs. It may be
 * NULL, or the same view as initial_states. */
LG_API lg_status lg_conv1d_forward(const lg_tensor *out, const lg_tensor *final_states,
                                   const lg_conv1d_inputs *inputs, const lg_op_options *options,
                                   lg_error *error);

/* dfinal_states may be NULL. */
LG_API lg_status lg_conv1d_backward(const lg_conv1d_gradients *gradients, const lg_tensor *dout,
                                    const lg_tensor *dfinal_states, const lg_conv1d_inputs *inputs,
                                    const lg_op_options *options, lg_error *error);

/* The forward pass for the next steps of a stream: reads the history from the cache, then appends
 * x to it. Takes neither initial_states nor seq_idx. */
LG_API lg_status lg_conv1d_update(const lg_tensor *out, const lg_conv1d_cache *cache,
                                  const lg_conv1d_inputs *inputs, const lg_op_options *options,
                                  lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
