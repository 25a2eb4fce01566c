#include <math.h>

#include "ops/suite.h"

START_TEST(attention_random)
{
    const attention_step step = (attention_step)(_i % 3);
    problem *p = _i % 4 ? irregular(_i) : regular(_i);
    attention_shape s = {.dtype = random_dtype(p), .sorted = _i % 2};
    s.queries = random_size(p, 60);
    s.keys = random_size(p, 60);
    s.pairs = s.queries && s.keys ? random_size(p, 500) : 0;
    s.heads = random_size(p, 7);
    s.dim = random_size(p, _i % 7 ? 40 : 300);
    p->options.accumulate = step != PAIR_SOFTMAX && _i % 5 == 0;
    attention_problem(p, step, s);
    if (step != PAIR_SOFTMAX)
        omit_some(p, ATT_DQUERIES, ATT_DPAIRS);
    verify_twice(p);
}
END_TEST

/* Sorted for step 1 and not for step 2, to an absolute error of 1e-4. */
START_TEST(point_cloud)
{
    const int share = is_long_run() || test_target.device == LG_DEVICE_CUDA ? 1 : 10;
    problem *p = regular(_i);
    attention_problem(
        p, _i ? VALUES : SCORES,
        (attention_shape){LG_DTYPE_F32, 35000 / share, 35000 / share, 800000 / share, 6, 16, !_i});
    for (operand *o = &p->operands[ATT_QUERIES]; o <= &p->operands[ATT_DPAIRS]; o++)
        if (o->written_by != NO_PASS)
            o->rtol = 0, o->atol = 1e-4;
    verify(p);
}
END_TEST

START_TEST(usual_heads)
{
    problem *p = regular(_i);
    attention_problem(p, (attention_step)(_i % 3),
                      (attention_shape){random_dtype(p), 256, 200, 4000, 3 << _i / 3, 16, true});
    verify(p);
}
END_TEST

START_TEST(thousands_of_pairs_a_query)
{
    problem *p = regular(_i);
    attention_problem(p, (attention_step)_i,
                      (attention_shape){LG_DTYPE_F32, 2, 500, 5000, 2, 24, false});
    verify(p);
}
END_TEST

/* On CUDA, sorting by these takes one, two and three passes. */
START_TEST(many_rows)
{
    static const int rows[] = {256, 257, 65537};
    problem *p = regular(_i);
    attention_problem(p, VALUES,
                      (attention_shape){LG_DTYPE_F32, rows[_i], rows[2 - _i], 9001, 1, 1, false});
    verify(p);
}
END_TEST

START_TEST(attention_differences)
{
    problem *p = irregular(_i);
    attention_problem(p, (attention_step)_i,
                      (attention_shape){LG_DTYPE_F32, 6, 4, 17, 2, 5, false});
    verify_differences(p);
}
END_TEST

START_TEST(specials_stay_with_their_query)
{
    static const int inputs[] = {
        [SCORES] = ATT_KEYS, [PAIR_SOFTMAX] = ATT_SCORES, [VALUES] = ATT_KEYS};
    problem *p = regular(_i);
    attention_problem(p, (attention_step)_i,
                      (attention_shape){LG_DTYPE_F32, 30, 30, 200, 2, 12, true});
    p->operands[inputs[_i]].values[3] = NAN;
    p->operands[inputs[_i]].values[101] = -INFINITY;
    verify(p);
}
END_TEST

START_TEST(bad_indices_are_refused)
{
    static const struct {
        int id, value;
        const char *words;
    } bad[] = {{ATT_INDEX0, 5, "index0[7] is 5, and there are 5 queries"},
               {ATT_INDEX0, -1, "index0[7] is -1"},
               {ATT_INDEX1, 9, "index1[7] is 9, and there are 9 keys"},
               {ATT_INDEX1, INT32_MIN, "index1[7] is -2147483648"}};
    problem *p = regular(0);
    attention_problem(p, SCORES, (attention_shape){LG_DTYPE_F32, 5, 9, 8, 1, 4, false});
    p->operands[bad[_i].id].values[7] = bad[_i].value;
    problem_upload(p);
    lg_pairs *pairs = p->pairs;
    lg_error error;
    assert_refused(lg_pairs_create(&pairs, argument(p, ATT_INDEX0), argument(p, ATT_INDEX1), 5, 9,
                                   &p->options, &error),
                   LG_ERROR_ARGUMENT, bad[_i].words);
    ck_assert_ptr_null(pairs);
    problem_destroy(p);
}
END_TEST

void add_attention_tests(Suite *suite, TCase *random)
{
    TCase *tests = add_case(suite, "attention");
    tcase_add_loop_test(random, attention_random, 0, 120);
    tcase_add_loop_test(tests, point_cloud, 0, 2);
    tcase_add_loop_test(random, many_rows, 0, 3);
    tcase_add_loop_test(tests, usual_heads, 0, 12);
    tcase_add_loop_test(tests, thousands_of_pairs_a_query, 0, 3);
    tcase_add_loop_test(tests, attention_differences, 0, 3);
    tcase_add_loop_test(tests, specials_stay_with_their_query, 0, 3);
    tcase_add_loop_test(random, bad_indices_are_refused, 0, 4);
}
