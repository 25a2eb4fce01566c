#ifndef TESTS_FREI0R_CASES_H
#define TESTS_FREI0R_CASES_H

#include "support/shell.h"

void add_call_tests(Suite *suite);
void add_editor_tests(Suite *suite);

#endif
