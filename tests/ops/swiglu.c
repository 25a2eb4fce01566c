#include <math.h>
#include <string.h>

#include "ops/suite.h"

START_TEST(swiglu_random)
{
    problem *p = _i % 5 ? irregular(_i) : regular(_i);
    lg_tensor like = {.dtype = (lg_dtype)(_i % 4), .rank = _i % (LG_MAX_RANK + 1)};
    for (int axis = 0; axis < like.rank; axis++)
        like.shape[axis] = random_size(p, (int)pow(20000, 1.0 / like.rank));
    p->in_place = _i % 7 == 0;
    swiglu_problem(p, like);
    if (!p->in_place) {
        omit_some(p, GLU_DINPUT, GLU_DGATE);
        if (like.rank > 0 && _i % 3 == 0)
            p->operands[_i % 2 ? GLU_INPUT : GLU_GATE]
                .tensor.strides[rng_int(&p->rng, 0, like.rank - 1)] = 0;
    }
    verify_twice(p);
}
END_TEST

static const lg_tensor usual[] = {
    {.rank = 2, .shape = {13, 4}, .strides = {10, 1}},
    {.rank = 3, .shape = {13, 4, 4}, .strides = {20, 4, 1}},
    {.rank = 2, .shape = {16, 5632}, .strides = {13312, 1}},
    {.rank = 3, .shape = {4, 4, 5632}, .strides = {45056, 5632, 1}},
};

/* Dense and strided, on data from 0 to 1, where f32 is right to about an ulp. */
START_TEST(usual_shapes)
{
    problem *p = regular(_i);
    lg_tensor like = usual[_i / 8];
    like.dtype = (lg_dtype)(_i % 4);
    swiglu_problem(p, like);
    for (operand *o = p->operands; o <= &p->operands[GLU_DGATE] && _i % 8 >= 4; o++)
        memcpy(o->tensor.strides, like.strides, sizeof like.strides);
    fill_uniform(p, &p->operands[GLU_INPUT], 0, 1);
    fill_uniform(p, &p->operands[GLU_GATE], 0, 1);
    if (like.dtype == LG_DTYPE_F32)
        p->operands[GLU_OUT].rtol = p->operands[GLU_OUT].atol = 1e-7;
    verify(p);
}
END_TEST

START_TEST(swiglu_differences)
{
    problem *p = irregular(_i);
    swiglu_problem(p, LG_TENSOR(NULL, _i ? LG_DTYPE_F64 : LG_DTYPE_F32, 3, 19));
    verify_differences(p);
}
END_TEST

START_TEST(extreme_gates)
{
    const lg_dtype dtype = (lg_dtype)_i;
    const double largest = dtype == LG_DTYPE_F16 ? 65504 : 3e38;
    const double gates[] = {-largest, -1000, -104, -89, -88, -87, 87, 89, 1000, largest, 0, NAN};
    problem *p = regular(_i);
    swiglu_problem(p, LG_TENSOR(NULL, dtype, 3 * COUNT(gates)));
    fill_uniform(p, &p->operands[GLU_INPUT], -1, 1);
    for (int i = 0; i < 3 * COUNT(gates); i++)
        p->operands[GLU_GATE].values[i] = representable(dtype, gates[i % COUNT(gates)]);
    verify(p);
}
END_TEST

void add_swiglu_tests(Suite *suite, TCase *random)
{
    TCase *tests = add_case(suite, "swiglu");
    tcase_add_loop_test(random, swiglu_random, 0, 108);
    tcase_add_loop_test(tests, usual_shapes, 0, 8 * COUNT(usual));
    tcase_add_loop_test(tests, swiglu_differences, 0, 2);
    tcase_add_loop_test(tests, extreme_gates, 0, 4);
}
