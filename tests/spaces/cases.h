/* <lutgrade/color.h> against answers that do not come from the oracle: published figures, and the
 * properties that docs/spaces.md promises. tests/grade/formulas.c has the oracle's side. */
#ifndef TESTS_SPACES_CASES_H
#define TESTS_SPACES_CASES_H

#include <math.h>
#include <stdlib.h>

#include "support/oracle.h"
#include "support/runner.h"

void add_name_tests(Suite *suite);
void add_conversion_tests(Suite *suite);
void add_correction_tests(Suite *suite);
void add_within_tests(Suite *suite);
void add_stage_tests(Suite *suite);

typedef struct color {
    float at[3];
} color;

#define RGB(r, g, b) ((color){{(float)(r), (float)(g), (float)(b)}})
#define GREY(level) RGB(level, level, level)

color random_color(rng *r, double low, double high);

lg_look *look_of(formula f);

/* These grade on the test's target, in place. All but the last destroy the look. */
void grade_colors(lg_look *look, color *colors, int count);
color graded(lg_look *look, color x);
void grade_picture(const lg_look *look, picture *p);

color converted(const char *from, const char *to, color x);

/* The light of a PQ signal in nits, and the signal of so many. */
double nits_of(double pq);
double pq_of(double nits);

#define assert_color(got, want, tolerance)                                                      \
    do {                                                                                        \
        const color a_ = (got), b_ = (want);                                                    \
        for (int c_ = 0; c_ < 3; c_++)                                                          \
            ck_assert_msg(fabsf(a_.at[c_] - b_.at[c_]) <= (tolerance),                          \
                          "%.7g %.7g %.7g is not %.7g %.7g %.7g", a_.at[0], a_.at[1], a_.at[2], \
                          b_.at[0], b_.at[1], b_.at[2]);                                        \
    } while (0)

#endif
