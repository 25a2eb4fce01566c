/* The main function of every suite: `test-NAME [c|avx2|avx512|neon|cuda]`. */
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <check.h>

#include "support/target.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Where this run's kernels execute. */
extern target test_target;

/* Each test program defines this. */
Suite *make_suite(void);

/* Adds a test case to the suite, with a time limit that only a hang reaches. */
TCase *add_case(Suite *suite, const char *name);

/* Both expect an lg_error named `error` in scope, which `call` fills. */
#define assert_ok(call) ck_assert_msg((call) == LG_OK, "%s", error.message)
#define assert_refused(call, expected, words)                                               \
    do {                                                                                    \
        ck_assert_int_eq((call), (expected));                                               \
        ck_assert_msg(strstr(error.message, (words)), "\"%s\" lacks \"%s\"", error.message, \
                      (words));                                                             \
    } while (0)

#endif
