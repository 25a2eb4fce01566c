#include <math.h>
#include <stdlib.h>

#include "ops/problems/problems.h"

static double dot(const double *a, const double *b, int64_t n)
{
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *sum, double weight, const double *term, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        sum[i] += weight * term[i];
}

/* Adds to one of three operands the product of the other two, over every pair, head and column.
 * Each formula of both steps has that form. */
static void contract(problem *p, int result, int pairs, int queries, int keys)
{
    const operand *o = p->operands;
    const int64_t heads = o[queries].tensor.shape[1], dim = o[queries].tensor.shape[2];
    for (int64_t m = 0; m < o[ATT_INDEX0].count; m++) {
        for (int64_t e = 0; e < heads; e++) {
            double *w = o[pairs].values + m * heads + e;
            double *q = o[queries].values + ((int64_t)o[ATT_INDEX0].values[m] * heads + e) * dim;
            double *k = o[keys].values + ((int64_t)o[ATT_INDEX1].values[m] * heads + e) * dim;
            if (result == pairs)
                *w = dot(q, k, dim);
            else
                add_multiple(result == queries ? q : k, *w, result == queries ? k : q, dim);
        }
    }
}

static void scores_oracle_forward(problem *p)
{
    contract(p, ATT_PAIRS, ATT_PAIRS, ATT_QUERIES, ATT_KEYS);
}

static void scores_oracle_backward(problem *p)
{
    contract(p, ATT_DQUERIES, ATT_DPAIRS, ATT_DQUERIES, ATT_KEYS);
    contract(p, ATT_DKEYS, ATT_DPAIRS, ATT_QUERIES, ATT_DKEYS);
}

static void values_oracle_forward(problem *p)
{
    contract(p, ATT_QUERIES, ATT_PAIRS, ATT_QUERIES, ATT_KEYS);
}

static void values_oracle_backward(problem *p)
{
    contract(p, ATT_DPAIRS, ATT_DPAIRS, ATT_DQUERIES, ATT_KEYS);
    contract(p, ATT_DKEYS, ATT_PAIRS, ATT_DQUERIES, ATT_DKEYS);
}

/* The query and head of element i of a [pairs, heads] operand, as one number. */
static int64_t group_of(const problem *p, int64_t i)
{
    const int64_t heads = p->operands[ATT_PAIRS].tensor.shape[1];
    return (int64_t)p->operands[ATT_INDEX0].values[i / heads] * heads + i % heads;
}

static double *per_group(const problem *p)
{
    const int64_t *shape = p->operands[ATT_QUERIES].tensor.shape;
    return must_alloc(shape[0] * shape[1], sizeof(double));
}

/* float64 holds the exponential of any score up to 700, so nothing is subtracted. */
static void softmax_oracle_forward(problem *p)
{
    const operand *o = p->operands;
    double *sum = per_group(p);
    for (int64_t i = 0; i < o[ATT_PAIRS].count; i++)
        sum[group_of(p, i)] += o[ATT_PAIRS].values[i] = exp(o[ATT_SCORES].values[i]);
    for (int64_t i = 0; i < o[ATT_PAIRS].count; i++)
        o[ATT_PAIRS].values[i] /= sum[group_of(p, i)];
    free(sum);
}

static void softmax_oracle_backward(problem *p)
{
    const operand *o = p->operands;
    const double *probability = o[ATT_PROBABILITIES].values, *d = o[ATT_DPAIRS].values;
    double *mean = per_group(p);
    for (int64_t i = 0; i < o[ATT_PAIRS].count; i++)
        mean[group_of(p, i)] += probability[i] * d[i];
    for (int64_t i = 0; i < o[ATT_PAIRS].count; i++)
        o[ATT_DSCORES].values[i] = probability[i] * (d[i] - mean[group_of(p, i)]);
    free(mean);
}

static lg_status scores_forward(const problem *p, lg_error *error)
{
    return lg_attention_scores_forward(argument(p, ATT_PAIRS), argument(p, ATT_QUERIES),
                                       argument(p, ATT_KEYS), p->pairs, &p->options, error);
}

static lg_status scores_backward(const problem *p, lg_error *error)
{
    return lg_attention_scores_backward(argument(p, ATT_DQUERIES), argument(p, ATT_DKEYS),
                                        argument(p, ATT_DPAIRS), argument(p, ATT_QUERIES),
                                        argument(p, ATT_KEYS), p->pairs, &p->options, error);
}

static lg_status softmax_forward(const problem *p, lg_error *error)
{
    return lg_attention_softmax_forward(argument(p, ATT_PAIRS), p->pairs, &p->options, error);
}

static lg_status softmax_backward(const problem *p, lg_error *error)
{
    return lg_attention_softmax_backward(argument(p, ATT_DSCORES), argument(p, ATT_PROBABILITIES),
                                         p->pairs, &p->options, error);
}

static lg_status values_forward(const problem *p, lg_error *error)
{
    return lg_attention_values_forward(argument(p, ATT_QUERIES), argument(p, ATT_PAIRS),
                                       argument(p, ATT_KEYS), p->pairs, &p->options, error);
}

static lg_status values_backward(const problem *p, lg_error *error)
{
    return lg_attention_values_backward(argument(p, ATT_DPAIRS), argument(p, ATT_DKEYS),
                                        argument(p, ATT_DQUERIES), argument(p, ATT_PAIRS),
                                        argument(p, ATT_KEYS), p->pairs, &p->options, error);
}

static void sort_indices(operand *o, int64_t rows)
{
    int64_t *count = must_alloc(rows, sizeof *count);
    for (int64_t m = 0; m < o->count; m++)
        count[(int64_t)o->values[m]]++;
    for (int64_t row = 0, m = 0; row < rows; row++)
        while (count[row]-- > 0)
            o->values[m++] = (double)row;
    free(count);
}

static void add_pairs(problem *p, attention_shape s)
{
    const lg_tensor like = LG_TENSOR(NULL, LG_DTYPE_I32, s.pairs);
    operand *index0 =
        fill_uniform(p, add_input(p, ATT_INDEX0, "index0", like, 0), 0, (double)s.queries);
    operand *index1 =
        fill_uniform(p, add_input(p, ATT_INDEX1, "index1", like, 0), 0, (double)s.keys);
    if (s.sorted)
        sort_indices(index0, s.queries);
    problem_upload(p);
    lg_error error;
    must_succeed(lg_pairs_create(&p->pairs, &index0->tensor, &index1->tensor, s.queries, s.keys,
                                 &p->options, &error),
                 &error);
}

static void add_scores(problem *p, lg_tensor queries, lg_tensor pairs, double atol)
{
    fill_uniform(p, add_input(p, ATT_QUERIES, "q", queries, 1), 0, 1);
    add_result(p, ATT_PAIRS, "attn", pairs, 0, FORWARD, atol)->adds = p->options.accumulate;
    add_cotangent(p, ATT_DPAIRS, "dattn", ATT_PAIRS, 0);
    add_gradient(p, ATT_DQUERIES, "dq", ATT_QUERIES, 1, atol)->adds = p->options.accumulate;
    p->run[FORWARD] = scores_forward, p->run[BACKWARD] = scores_backward;
    p->oracle[FORWARD] = scores_oracle_forward, p->oracle[BACKWARD] = scores_oracle_backward;
}

static void add_values(problem *p, lg_tensor queries, lg_tensor pairs, double atol)
{
    fill_uniform(p, add_input(p, ATT_PAIRS, "attn", pairs, 0), 0, 1);
    add_result(p, ATT_QUERIES, "out", queries, 1, FORWARD, atol)->adds = p->options.accumulate;
    add_cotangent(p, ATT_DQUERIES, "dout", ATT_QUERIES, 1);
    add_gradient(p, ATT_DPAIRS, "dattn", ATT_PAIRS, 0, atol)->adds = p->options.accumulate;
    p->run[FORWARD] = values_forward, p->run[BACKWARD] = values_backward;
    p->oracle[FORWARD] = values_oracle_forward, p->oracle[BACKWARD] = values_oracle_backward;
}

/* The scores lie near 100, where an f32 exponential overflows unless the largest is subtracted. */
static void add_softmax(problem *p, lg_tensor queries, lg_tensor pairs)
{
    add_input(p, ATT_QUERIES, "q", queries, 0)->omitted = true;
    operand *scores = fill_uniform(p, add_input(p, ATT_SCORES, "scores", pairs, 0), 96, 104);
    operand *attn = add_result(p, ATT_PAIRS, "attn", pairs, 0, FORWARD, 1e-6);
    operand *dattn = add_cotangent(p, ATT_DPAIRS, "dattn", ATT_PAIRS, 0);
    attn->starts_as = scores;
    add_gradient(p, ATT_DSCORES, "dscores", ATT_SCORES, 0, 1e-6)->starts_as = dattn;
    scores->omitted = dattn->omitted = true;
    softmax_oracle_forward(p);
    operand *probabilities = add_input(p, ATT_PROBABILITIES, "probabilities", pairs, 0);
    for (int64_t i = 0; i < attn->count; i++)
        probabilities->values[i] = attn->values[i];
    p->run[FORWARD] = softmax_forward, p->run[BACKWARD] = softmax_backward;
    p->oracle[FORWARD] = softmax_oracle_forward, p->oracle[BACKWARD] = softmax_oracle_backward;
}

void attention_problem(problem *p, attention_step step, attention_shape s)
{
    const lg_tensor queries = LG_TENSOR(NULL, s.dtype, s.queries, s.heads, s.dim);
    const lg_tensor pairs = LG_TENSOR(NULL, s.dtype, s.pairs, s.heads);
    const double atol = 5e-5;
    add_pairs(p, s);
    if (step == PAIR_SOFTMAX) {
        add_softmax(p, queries, pairs);
        return;
    }
    fill_uniform(
        p, add_input(p, ATT_KEYS, "k or v", LG_TENSOR(NULL, s.dtype, s.keys, s.heads, s.dim), 1), 0,
        1);
    add_gradient(p, ATT_DKEYS, "dk or dv", ATT_KEYS, 1, atol)->adds = p->options.accumulate;
    (step == SCORES ? add_scores : add_values)(p, queries, pairs, atol);
}
