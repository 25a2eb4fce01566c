#ifndef TESTS_PACKAGE_CASES_H
#define TESTS_PACKAGE_CASES_H

#include "support/shell.h"

void add_installed_tests(Suite *suite);
void add_manual_tests(Suite *suite);
void add_source_tests(Suite *suite);

/* Installs the build, and then moves it to ./prefix. */
void install(void);

/* Builds tests/package/consumer in ./consumer. */
void build_consumer(const char *options);

/* Runs with-shared and with-static, two builds of samples/rgba.c. */
void assert_consumers_work(const char *folder);

#endif
