#include <math.h>

#include "ops/problems/problems.h"

static void oracle_forward(problem *p)
{
    const operand *o = p->operands;
    for (int64_t i = 0; i < o[GLU_OUT].count; i++) {
        const double z = o[GLU_GATE].values[i];
        o[GLU_OUT].values[i] = o[GLU_INPUT].values[i] * z / (1 + exp(-z));
    }
}

static void oracle_backward(problem *p)
{
    const operand *o = p->operands;
    for (int64_t i = 0; i < o[GLU_OUT].count; i++) {
        const double z = o[GLU_GATE].values[i], s = 1 / (1 + exp(-z)), dout = o[GLU_DOUT].values[i];
        o[GLU_DINPUT].values[i] = dout * z * s;
        o[GLU_DGATE].values[i] = dout * o[GLU_INPUT].values[i] * (s + z * s * (1 - s));
    }
}

static lg_status run_forward(const problem *p, lg_error *error)
{
    return lg_swiglu_forward(argument(p, GLU_OUT), argument(p, GLU_INPUT),
                             argument(p, p->in_place ? GLU_OUT : GLU_GATE), &p->options, error);
}

static lg_status run_backward(const problem *p, lg_error *error)
{
    return lg_swiglu_backward(argument(p, GLU_DINPUT), argument(p, GLU_DGATE),
                              argument(p, GLU_DOUT),
                              argument(p, p->in_place ? GLU_DINPUT : GLU_INPUT),
                              argument(p, p->in_place ? GLU_DGATE : GLU_GATE), &p->options, error);
}

void swiglu_problem(problem *p, lg_tensor like)
{
    const double atol = like.dtype == LG_DTYPE_F64 ? 1e-14 : 2e-6;
    operand *input =
        batched(p, fill_uniform(p, add_input(p, GLU_INPUT, "input", like, like.rank), -2, 2));
    operand *gate =
        batched(p, fill_uniform(p, add_input(p, GLU_GATE, "gate", like, like.rank), -8, 8));
    operand *out = batched(p, add_result(p, GLU_OUT, "out", like, like.rank, FORWARD, atol));
    add_cotangent(p, GLU_DOUT, "dout", GLU_OUT, like.rank);
    operand *dinput = add_gradient(p, GLU_DINPUT, "dinput", GLU_INPUT, like.rank, atol);
    operand *dgate = add_gradient(p, GLU_DGATE, "dgate", GLU_GATE, like.rank, atol);
    if (p->in_place) {
        out->starts_as = dgate->starts_as = gate;
        dinput->starts_as = input;
    }
    p->run[FORWARD] = run_forward, p->run[BACKWARD] = run_backward;
    p->oracle[FORWARD] = oracle_forward, p->oracle[BACKWARD] = oracle_backward;
}
