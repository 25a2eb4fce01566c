#ifndef TESTS_RUN_CASES_H
#define TESTS_RUN_CASES_H

#include "support/runner.h"

void add_thread_tests(Suite *suite);
void add_lane_tests(Suite *suite);
void add_option_tests(Suite *suite);
void add_renderer_tests(Suite *suite);

#endif
