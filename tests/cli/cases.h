#ifndef TESTS_CLI_CASES_H
#define TESTS_CLI_CASES_H

#include "support/shell.h"

void add_lut_tool_tests(Suite *suite);
void add_report_tests(Suite *suite);
void add_resume_tests(Suite *suite);

#endif
