#ifndef TESTS_GSTREAMER_CASES_H
#define TESTS_GSTREAMER_CASES_H

#include "support/files.h"
#include "support/shell.h"

void add_launch_tests(Suite *suite);
void add_playing_tests(Suite *suite);

#endif
