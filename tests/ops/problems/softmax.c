#include <math.h>

#include "ops/problems/problems.h"

static void oracle_forward(problem *p)
{
    const operand *o = p->operands;
    const int64_t columns = o[SOFT_X].tensor.shape[2];
    for (int64_t first = 0; first < o[SOFT_X].count; first += columns) {
        const double *x = o[SOFT_X].values + first;
        double *out = o[SOFT_P].values + first, top = -INFINITY, sum = 0;
        for (int64_t j = 0; j < columns; j++)
            top = fmax(top, x[j]);
        for (int64_t j = 0; j < columns; j++)
            sum += out[j] = exp(x[j] - top);
        for (int64_t j = 0; j < columns; j++)
            out[j] /= sum;
    }
}

static void oracle_backward(problem *p)
{
    const operand *o = p->operands;
    const int64_t columns = o[SOFT_X].tensor.shape[2];
    const double *probability = o[SOFT_PROBABILITIES].values, *dp = o[SOFT_DP].values;
    for (int64_t first = 0; first < o[SOFT_X].count; first += columns) {
        double mean = 0;
        for (int64_t i = first; i < first + columns; i++)
            mean += probability[i] * dp[i];
        for (int64_t i = first; i < first + columns; i++)
            o[SOFT_DX].values[i] = probability[i] * (dp[i] - mean);
    }
}

/* dp = dout values^T, which the library never stores. */
static void find_dp(const operand *o, softmax_shape s)
{
    for (int64_t row = 0; row < s.groups * s.rows; row++) {
        for (int64_t j = 0; j < s.columns; j++) {
            const double *value = o[SOFT_VALUES].values + (row / s.rows * s.columns + j) * s.dim;
            double sum = 0;
            for (int64_t c = 0; c < s.dim; c++)
                sum += o[SOFT_DOUT].values[row * s.dim + c] * value[c];
            o[SOFT_DP].values[row * s.columns + j] = sum;
        }
    }
}

static lg_status run_forward(const problem *p, lg_error *error)
{
    return lg_softmax_forward(argument(p, SOFT_P), &p->options, error);
}

static lg_status run_backward(const problem *p, lg_error *error)
{
    return lg_softmax_backward(argument(p, SOFT_DX), argument(p, SOFT_DOUT),
                               argument(p, SOFT_VALUES), &p->options, error);
}

void softmax_problem(problem *p, softmax_shape s)
{
    const lg_tensor like = LG_TENSOR(NULL, s.dtype, s.groups, s.rows, s.columns);
    operand *x = batched(p, fill_uniform(p, add_input(p, SOFT_X, "x", like, 0), -4, 4));
    for (int64_t i = 0; s.masked && i < x->count; i++)
        if (i % s.columns > 0 && rng_int(&p->rng, 0, 2) == 0)
            x->values[i] = representable(s.dtype, x->values[i] - 1e9);
    /* Half the spacing of the smallest f16 values, and otherwise next to nothing. */
    const double least = s.dtype == LG_DTYPE_F16 ? 0x1p-25 : 1e-12;
    operand *out = batched(p, add_result(p, SOFT_P, "p", like, 0, FORWARD, least));
    out->starts_as = x;

    oracle_forward(p);
    operand *probabilities = add_input(p, SOFT_PROBABILITIES, "probabilities", like, 0);
    for (int64_t i = 0; i < x->count; i++)
        probabilities->values[i] = representable(s.dtype, out->values[i]);
    const lg_tensor values = LG_TENSOR(NULL, s.dtype, s.groups, s.columns, s.dim);
    const lg_tensor dout = LG_TENSOR(NULL, s.dtype, s.groups, s.rows, s.dim);
    batched(p, fill_normal(p, add_input(p, SOFT_VALUES, "values", values, 0)));
    batched(p, fill_normal(p, add_input(p, SOFT_DOUT, "dout", dout, 0)));
    add_cotangent(p, SOFT_DP, "dp", SOFT_P, 0)->omitted = x->omitted = probabilities->omitted =
        true;
    find_dp(p->operands, s);
    const double atol = least + 2e-6 * (double)(s.dim + 1) / sqrt((double)s.columns + 1);
    add_gradient(p, SOFT_DX, "dx", SOFT_X, 0, atol)->starts_as = probabilities;
    p->run[FORWARD] = run_forward, p->run[BACKWARD] = run_backward;
    p->oracle[FORWARD] = oracle_forward, p->oracle[BACKWARD] = oracle_backward;
}
