#ifndef TESTS_GRADE_CASES_H
#define TESTS_GRADE_CASES_H

#include "support/oracle.h"
#include "support/runner.h"

void add_accuracy_tests(Suite *suite);
void add_color_tests(Suite *suite);
void add_contract_tests(Suite *suite);
void add_formula_tests(Suite *suite);
void add_ramp_tests(Suite *suite);
void add_shortcut_tests(Suite *suite);
void add_window_tests(Suite *suite);

lg_format random_format(rng *r);
recipe random_recipe(rng *r);

/* Grades on the test's target. `in` may be `out`. */
void grade(const recipe *look, const picture *in, picture *out);

/* Grades random pixels with random strides, judges them by the oracle, and frees the look. */
void assert_grades(recipe *look, const lg_format *from, const lg_format *to, int width, rng *r);

#endif
