#ifndef TESTS_HOST_CASES_H
#define TESTS_HOST_CASES_H

#include "support/frame_grader.h"
#include "support/oracle.h"
#include "support/shell.h"

void add_alpha_tests(Suite *suite);
void add_editing_tests(Suite *suite);
void add_frame_tests(Suite *suite);
void add_loading_tests(Suite *suite);
void add_stream_tests(Suite *suite);
void add_version_tests(Suite *suite);
void add_cuda_tests(Suite *suite);

extern lg_error error;
extern const lg_format rgba8;

/* On the test's target, from rgba8 to rgba8. */
lg_plan *plan_of(const lg_look *look);

/* Frame `number` of a dark shot whose exposure flickers, so that a model's memory shows. */
picture flickering_frame(int number);

#endif
