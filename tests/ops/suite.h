#ifndef TESTS_OPS_SUITE_H
#define TESTS_OPS_SUITE_H

#include "ops/problems/problems.h"
#include "support/runner.h"

/* An empty problem on the target under test, dense or with random strides. */
problem *regular(int seed);
problem *irregular(int seed);

/* Uploads the problem, checks each of its passes and that nothing else changed, and destroys it. */
void verify(problem *p);

/* The same, and that a second run gives the same bits. */
void verify_twice(problem *p);

/* The same, and that the gradients match finite differences. */
void verify_differences(problem *p);

/* Omits each of these gradients with a chance of one in four. */
void omit_some(problem *p, int first, int last);

/* Whether to include the largest shapes, which take a minute. */
bool is_long_run(void);

lg_dtype random_dtype(problem *p); /* f32, f16 or bf16 */

/* Mostly small and odd, sometimes a multiple of the vector widths, now and then 0. */
int random_size(problem *p, int most);

/* All operators share the case `random`, which is small enough for compute-sanitizer. */
void add_lookup_tests(Suite *suite, TCase *random);
void add_attention_tests(Suite *suite, TCase *random);
void add_softmax_tests(Suite *suite, TCase *random);
void add_swiglu_tests(Suite *suite, TCase *random);
void add_conv1d_tests(Suite *suite, TCase *random);
void add_argument_tests(Suite *suite);

#endif
