#include "ops/suite.h"

#include <stdlib.h>

problem *regular(int seed)
{
    return problem_create(&test_target, seed);
}

problem *irregular(int seed)
{
    problem *p = regular(seed);
    p->irregular = true;
    return p;
}

static void check_passes(problem *p)
{
    problem_upload(p);
    ck_assert_msg(problem_check(p, FORWARD), "forward: %s", p->complaint);
    if (p->run[BACKWARD])
        ck_assert_msg(problem_check(p, BACKWARD), "backward: %s", p->complaint);
    ck_assert_msg(problem_is_intact(p), "%s", p->complaint);
}

void verify(problem *p)
{
    check_passes(p);
    problem_destroy(p);
}

void verify_twice(problem *p)
{
    lg_error error;
    check_passes(p);
    const uint64_t first = problem_digest(p);
    problem_upload(p);
    for (pass which = FORWARD; which <= BACKWARD && p->run[which]; which++)
        assert_ok(p->run[which](p, &error));
    ck_assert_uint_eq(problem_digest(p), first);
    problem_destroy(p);
}

void verify_differences(problem *p)
{
    check_passes(p);
    ck_assert_msg(problem_check_differences(p), "differences: %s", p->complaint);
    problem_destroy(p);
}

void omit_some(problem *p, int first, int last)
{
    for (operand *o = p->operands + first; o <= p->operands + last; o++)
        if (o->written_by == BACKWARD && rng_int(&p->rng, 0, 3) == 0)
            o->omitted = true;
}

bool is_long_run(void)
{
    return getenv("LUTGRADE_TEST_LONG") != NULL;
}

lg_dtype random_dtype(problem *p)
{
    return (lg_dtype)rng_int(&p->rng, LG_DTYPE_F32, LG_DTYPE_BF16);
}

int random_size(problem *p, int most)
{
    const int kind = rng_int(&p->rng, 0, 29), size = rng_int(&p->rng, 1, most);
    if (kind == 0)
        return 0;
    if (kind < 10 && size >= 8)
        return size / 8 * 8;
    return kind < 20 ? size : rng_int(&p->rng, 1, size);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("ops");
    TCase *random = add_case(suite, "random");
    add_lookup_tests(suite, random);
    add_attention_tests(suite, random);
    add_softmax_tests(suite, random);
    add_swiglu_tests(suite, random);
    add_conv1d_tests(suite, random);
    add_argument_tests(suite);
    return suite;
}
