#include <math.h>

#include "ops/suite.h"

START_TEST(lookup_random)
{
    problem *p = irregular(_i);
    lookup_shape s = {.contexts = _i % 2 ? rng_int(&p->rng, 2, 5) : 0};
    s.nodes = rng_int(&p->rng, 2, 12);
    s.batch = random_size(p, 3);
    s.height = random_size(p, 40);
    s.width = random_size(p, 200);
    lookup_problem(p, s);
    omit_some(p, LUT_DIMAGE, LUT_DTABLE);
    verify_twice(p);
}
END_TEST

/* On CUDA these hold the table whole, by channel, in slabs, and not at all. */
static const lookup_shape usual[] = {
    {1, 480, 720, 33, 0}, {2, 240, 360, 17, 2}, {1, 200, 301, 64, 0}, {2, 100, 151, 33, 2},
    {1, 64, 64, 17, 0},   {1, 64, 64, 9, 5},    {3, 200, 201, 17, 5}, {2, 300, 1001, 2, 0},
};

START_TEST(usual_tables)
{
    problem *p = regular(_i);
    lookup_problem(p, usual[_i]);
    (test_target.device == LG_DEVICE_CUDA ? verify_twice : verify)(p);
}
END_TEST

START_TEST(lookup_differences)
{
    problem *p = irregular(_i);
    lookup_problem(p, (lookup_shape){2, 3, 7, 3, _i ? _i + 1 : 0});
    verify_differences(p);
}
END_TEST

/* The values include the one just below a node at which a careless lookup jumps a whole cell. */
START_TEST(identity_returns_its_input)
{
    problem *p = regular(0);
    lookup_problem(p, (lookup_shape){1, 1, 99, 33, 0});
    p->binsize = _i ? 1.0001f / 32 : 1.000001f / 32;
    operand *image = &p->operands[LUT_IMAGE], *table = &p->operands[LUT_TABLE];
    for (int node = 0; node < 33 * 33 * 33; node++)
        for (int c = 0, rest = node; c < 3; c++, rest /= 33)
            table->values[c * 33 * 33 * 33 + node] = (float)(rest % 33) * p->binsize;
    for (int i = 0; i < image->count; i++) {
        const float node = (float)rng_int(&p->rng, 1, 31) * p->binsize;
        image->values[i] = nextafterf(node, (float)(i % 3) * node);
    }
    image->values[0] = 0.968750894f, image->values[1] = 0, image->values[2] = 1;
    problem_upload(p);
    ck_assert_msg(problem_check(p, FORWARD), "%s", p->complaint);
    float out[3 * 99];
    target_copy(&test_target, out, p->operands[LUT_OUT].tensor.data, sizeof out);
    for (int i = 0; i < COUNT(out); i++)
        ck_assert_double_eq_tol(out[i], image->values[i], 3e-7);
    problem_destroy(p);
}
END_TEST

/* The spacings are powers of two, so f32 and the oracle agree on every cell. */
START_TEST(nodes_edges_and_specials)
{
    static const float inputs[] = {0,          0.25f, 0.5f,   1,        -0.0f,    -1e-30f,
                                   1.0000001f, 3e38f, -3e38f, INFINITY, -INFINITY};
    problem *p = regular(_i);
    lookup_problem(p, (lookup_shape){1, 1, 203, 9, _i % 2 ? 3 : 0});
    p->binsize = 0.125f;
    for (operand *o = &p->operands[LUT_IMAGE]; o <= &p->operands[LUT_CONTEXT]; o++) {
        for (int i = 0; i < o->count; i++)
            o->values[i] = inputs[rng_int(&p->rng, 0, COUNT(inputs) - 1)];
        if (_i >= 2)
            o->values[5 + (o - p->operands)] = o->values[o->count - 1] = NAN;
    }
    if (_i >= 2)
        p->operands[LUT_DOUT].values[40] = NAN;
    verify(p);
}
END_TEST

/* Every pixel adds to the same nodes with the same sign, at a tiny, a usual and a huge scale. */
START_TEST(flat_picture)
{
    const double scale = ldexp(0.75, (_i - 1) * 80);
    problem *p = regular(0);
    lookup_problem(p, (lookup_shape){1, 500, 600, 5, 0});
    operand *o = p->operands;
    fill_uniform(p, &o[LUT_IMAGE], 0.3, 0.31);
    fill_uniform(p, &o[LUT_DOUT], -scale, -scale / 2);
    o[LUT_DIMAGE].omitted = o[LUT_TABLE].omitted = true;
    o[LUT_DTABLE].rtol = 1e-5, o[LUT_DTABLE].atol = 0;
    problem_upload(p);
    lg_error error;
    if (_i == 0) { /* start from zero, or nothing so small would show */
        const float zeros[3 * 125] = {0};
        target_copy(&test_target, o[LUT_DTABLE].tensor.data, zeros, sizeof zeros);
        o[LUT_DTABLE].adds = false;
    }
    ck_assert_msg(problem_check(p, BACKWARD), "%s", p->complaint);
    assert_refused(p->run[FORWARD](p, &error), LG_ERROR_ARGUMENT, "table is NULL");
    problem_destroy(p);
}
END_TEST

void add_lookup_tests(Suite *suite, TCase *random)
{
    TCase *tests = add_case(suite, "lookup");
    tcase_add_loop_test(random, lookup_random, 0, 40);
    tcase_add_loop_test(tests, usual_tables, 0, COUNT(usual));
    tcase_add_loop_test(tests, lookup_differences, 0, 3);
    tcase_add_loop_test(tests, identity_returns_its_input, 0, 2);
    tcase_add_loop_test(tests, nodes_edges_and_specials, 0, 4);
    tcase_add_loop_test(tests, flat_picture, 0, 3);
}
