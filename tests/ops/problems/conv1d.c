#include <math.h>
#include <string.h>

#include "ops/problems/problems.h"

/* One channel of one batch row. */
typedef struct line {
    const operand *o;
    int64_t length, width, held; /* `held` is the length of a state */
    int64_t channel, x, state;   /* the last two are offsets */
    int64_t seen;                /* -1 unless the state is a ring */
    bool skipped;
    const double *id, *w;
} line;

static int64_t count_lines(const problem *p)
{
    const operand *x = &p->operands[CONV_X];
    return x->tensor.shape[0] / x->repeat * x->tensor.shape[1];
}

static line find_line(const problem *p, int64_t number)
{
    const operand *o = p->operands;
    const int64_t dim = o[CONV_X].tensor.shape[1], b = number / dim;
    const int64_t row = argument(p, CONV_INDICES) ? (int64_t)o[CONV_INDICES].values[b] : b;
    line l = {.o = o,
              .length = o[CONV_X].tensor.shape[2],
              .width = o[CONV_WEIGHT].tensor.shape[1],
              .held = o[CONV_BEFORE].tensor.shape[2],
              .channel = number % dim,
              .skipped = row < 0};
    l.x = number * l.length;
    l.state = (row * dim + l.channel) * l.held;
    l.seen = argument(p, CONV_SEQLENS) ? (int64_t)o[CONV_SEQLENS].values[b] : -1;
    l.id = argument(p, CONV_SEQ_IDX) ? o[CONV_SEQ_IDX].values + b * l.length : NULL;
    l.w = o[CONV_WEIGHT].values + l.channel * l.width;
    return l;
}

/* Step t in x or, below 0, in the state; or the same place in their gradients. */
static double *step_in(const line *l, int x, int state, int64_t t)
{
    if (t >= 0)
        return &l->o[x].values[l->x + t];
    return &l->o[state]
                .values[l->state + (l->seen < 0 ? l->held + t : (l->seen + l->held + t) % l->held)];
}

static bool is_padding(const line *l, int64_t t)
{
    return l->id && l->id[t] < 0;
}

static bool sees(const line *l, int64_t t, int64_t p)
{
    return !l->id || (p >= 0 && l->id[p] == l->id[t]);
}

static double convolve(const line *l, int64_t t)
{
    double z = l->o[CONV_BIAS].values[l->channel];
    for (int64_t j = 0, p = t - (l->width - 1); j < l->width; j++, p++)
        if (sees(l, t, p))
            z += l->w[j] * *step_in(l, CONV_X, CONV_BEFORE, p);
    return z;
}

static void oracle_forward(problem *p)
{
    const operand *o = p->operands;
    memcpy(o[CONV_AFTER].values, o[CONV_BEFORE].values, o[CONV_AFTER].count * sizeof(double));
    for (int64_t i = 0; i < count_lines(p); i++) {
        const line l = find_line(p, i);
        for (int64_t t = 0; t < l.length && !l.skipped; t++) {
            const double z = is_padding(&l, t) ? 0 : convolve(&l, t);
            o[CONV_OUT].values[l.x + t] = p->silu ? z / (1 + exp(-z)) : z;
            if (l.seen >= 0 && l.held > 0)
                o[CONV_AFTER].values[l.state + (l.seen + t) % l.held] = o[CONV_X].values[l.x + t];
        }
        for (int64_t j = 0; j < l.held && l.seen < 0 && !l.skipped; j++)
            o[CONV_AFTER].values[l.state + j] =
                *step_in(&l, CONV_X, CONV_BEFORE, l.length - l.held + j);
    }
}

static void oracle_backward(problem *p)
{
    const operand *o = p->operands;
    for (int64_t i = 0; i < count_lines(p); i++) {
        const line l = find_line(p, i);
        for (int64_t t = 0; t < l.length; t++) {
            if (is_padding(&l, t))
                continue;
            const double z = convolve(&l, t), s = 1 / (1 + exp(-z));
            const double g = o[CONV_DOUT].values[l.x + t] * (p->silu ? s + z * s * (1 - s) : 1);
            o[CONV_DBIAS].values[l.channel] += g;
            for (int64_t j = 0, at = t - (l.width - 1); j < l.width; j++, at++) {
                if (!sees(&l, t, at))
                    continue;
                *step_in(&l, CONV_DX, CONV_DBEFORE, at) += l.w[j] * g;
                o[CONV_DWEIGHT].values[l.channel * l.width + j] +=
                    g * *step_in(&l, CONV_X, CONV_BEFORE, at);
            }
        }
        for (int64_t j = 0; j < l.held; j++)
            *step_in(&l, CONV_DX, CONV_DBEFORE, l.length - l.held + j) +=
                o[CONV_DAFTER].values[l.state + j];
    }
}

static lg_conv1d_inputs inputs_of(const problem *p)
{
    return (lg_conv1d_inputs){.struct_size = sizeof(lg_conv1d_inputs),
                              .x = argument(p, CONV_X),
                              .weight = argument(p, CONV_WEIGHT),
                              .bias = argument(p, CONV_BIAS),
                              .initial_states = argument(p, CONV_BEFORE),
                              .seq_idx = argument(p, CONV_SEQ_IDX),
                              .silu = p->silu};
}

static lg_status run_forward(const problem *p, lg_error *error)
{
    lg_conv1d_inputs inputs = inputs_of(p);
    if (p->in_place)
        inputs.initial_states = argument(p, CONV_AFTER);
    return lg_conv1d_forward(argument(p, CONV_OUT), argument(p, CONV_AFTER), &inputs, &p->options,
                             error);
}

static lg_status run_backward(const problem *p, lg_error *error)
{
    const lg_conv1d_inputs inputs = inputs_of(p);
    const lg_conv1d_gradients gradients = {sizeof gradients, argument(p, CONV_DX),
                                           argument(p, CONV_DWEIGHT), argument(p, CONV_DBIAS),
                                           argument(p, CONV_DBEFORE)};
    return lg_conv1d_backward(&gradients, argument(p, CONV_DOUT), argument(p, CONV_DAFTER), &inputs,
                              &p->options, error);
}

static lg_status run_update(const problem *p, lg_error *error)
{
    const lg_conv1d_inputs inputs = inputs_of(p);
    const lg_conv1d_cache cache = {sizeof cache, argument(p, CONV_AFTER), argument(p, CONV_SEQLENS),
                                   argument(p, CONV_INDICES), NULL};
    return lg_conv1d_update(argument(p, CONV_OUT), &cache, &inputs, &p->options, error);
}

static operand *lay_out(operand *o, conv1d_shape s)
{
    if (s.channel_last) {
        o->tensor.strides[0] = s.dim * o->tensor.shape[2];
        o->tensor.strides[1] = 1;
        o->tensor.strides[2] = s.dim;
    }
    return o;
}

/* Ids come back within a row, and -1 makes padding anywhere in it. */
static void pack_sequences(problem *p, conv1d_shape s)
{
    operand *o =
        add_input(p, CONV_SEQ_IDX, "seq_idx", LG_TENSOR(NULL, LG_DTYPE_I32, s.batch, s.length), 0);
    for (int64_t i = 0; i < o->count; i++) {
        const bool starts = i % s.length == 0 || rng_int(&p->rng, 1, (int)s.length) <= s.sequences;
        o->values[i] = starts ? rng_int(&p->rng, -1, 3) : o->values[i - 1];
    }
    batched(p, o);
}

static void add_forward(problem *p, conv1d_shape s, int64_t state_rows, int64_t state_length)
{
    const lg_tensor x = LG_TENSOR(NULL, s.dtype, s.batch, s.dim, s.length);
    const lg_tensor state = LG_TENSOR(NULL, s.dtype, state_rows, s.dim, state_length);
    fill_normal(p, lay_out(batched(p, add_input(p, CONV_X, "x", x, 3)), s));
    fill_normal(
        p, add_input(p, CONV_WEIGHT, "weight", LG_TENSOR(NULL, s.weight_dtype, s.dim, s.width), 2));
    operand *bias = add_input(p, CONV_BIAS, "bias", LG_TENSOR(NULL, s.weight_dtype, s.dim), 0);
    operand *before = lay_out(batched(p, add_input(p, CONV_BEFORE, "initial_states", state, 3)), s);
    operand *after =
        lay_out(batched(p, add_result(p, CONV_AFTER, "final_states", state, 3, FORWARD, 0)), s);
    lay_out(batched(p, add_result(p, CONV_OUT, "out", x, 3, FORWARD, 2e-6 * (double)(s.width + 1))),
            s);
    after->rtol = 0;
    after->starts_as = p->in_place ? before : NULL;
    bias->omitted = !s.bias;
    before->omitted = after->omitted = !s.states;
    if (s.bias)
        fill_normal(p, bias);
    if (s.states)
        fill_normal(p, before);
    p->silu = s.silu;
    p->oracle[FORWARD] = oracle_forward;
}

static void add_parameter_gradient(problem *p, int id, const char *name, int of, int free_axes)
{
    lg_tensor like = p->operands[of].tensor;
    like.dtype = LG_DTYPE_F32;
    operand *o = add_result(p, id, name, like, free_axes, BACKWARD, 5e-4 * p->repeat);
    o->gradient_of = &p->operands[of];
    o->adds = true;
}

void conv1d_problem(problem *p, conv1d_shape s)
{
    const double atol = 1e-5 * (double)(s.width + 1);
    add_forward(p, s, s.batch, s.width - 1);
    if (s.sequences)
        pack_sequences(p, s);
    lay_out(add_cotangent(p, CONV_DOUT, "dout", CONV_OUT, 3), s);
    operand *dafter = lay_out(add_cotangent(p, CONV_DAFTER, "dfinal_states", CONV_AFTER, 3), s);
    if (!s.states)
        fill_uniform(p, dafter, 0, 0)->omitted = true;
    lay_out(add_gradient(p, CONV_DX, "dx", CONV_X, 3, atol), s);
    lay_out(add_gradient(p, CONV_DBEFORE, "dinitial_states", CONV_BEFORE, 3, atol), s)->omitted =
        !s.states;
    add_parameter_gradient(p, CONV_DWEIGHT, "dweight", CONV_WEIGHT, 2);
    add_parameter_gradient(p, CONV_DBIAS, "dbias", CONV_BIAS, 0);
    p->run[FORWARD] = run_forward, p->run[BACKWARD] = run_backward;
    p->oracle[BACKWARD] = oracle_backward;
}

void conv1d_update_problem(problem *p, conv1d_shape s, int64_t state_length, bool ring,
                           int64_t pool)
{
    const lg_tensor per_row = LG_TENSOR(NULL, LG_DTYPE_I32, s.batch);
    s.states = p->in_place = true;
    add_forward(p, s, pool ? pool : s.batch, state_length);
    p->operands[CONV_BEFORE].omitted = true;
    if (ring)
        fill_uniform(p, add_input(p, CONV_SEQLENS, "seqlens", per_row, 0), 0,
                     rng_int(&p->rng, 0, 1) ? 1024 : 4);
    if (pool) {
        operand *indices = add_input(p, CONV_INDICES, "indices", per_row, 0);
        const int shift = rng_int(&p->rng, 0, 100);
        for (int64_t b = 0; b < s.batch; b++)
            indices->values[b] = rng_int(&p->rng, 0, 3) ? (double)((pool - b + shift) % pool) : -1;
    }
    p->run[FORWARD] = run_update;
}
