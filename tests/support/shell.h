/* Runs the command as a user does. Each test gets an empty working folder, and the lutgrade that
 * was built beside the test program is first on the PATH. $BUILD is its folder. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/runner.h"

#define FFMPEG "ffmpeg -nostdin -v error -y "

#define FORMAT __attribute__((format(printf, 1, 2)))

/* Valid until the next command. A final newline is removed from both texts. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

/* add_case, with the working folder set up for each test. */
TCase *add_shell_case(Suite *suite, const char *name);

/* Runs a line of sh, with nothing on stdin. A sanitizer's report fails the test. */
FORMAT outcome sh(const char *format, ...);

/* The same under `set -e`, and it must succeed. Returns its stdout. Of a pipeline only the last
 * command counts, so do not take a pipeline's silence for success. */
FORMAT const char *must(const char *format, ...);

/* `lutgrade ARGUMENTS` on the test's target. The first must succeed, and returns its stderr. */
FORMAT const char *lutgrade(const char *format, ...);
FORMAT outcome try_lutgrade(const char *format, ...);

/* The space's name in `lutgrade info`. */
const char *space_of(const char *file);

#define assert_contains(text, words)                                                       \
    do {                                                                                   \
        const char *text_ = (text);                                                        \
        ck_assert_msg(strstr(text_, (words)), "\"%.1500s\" lacks \"%s\"", text_, (words)); \
    } while (0)

#define assert_lacks(text, words)                                                         \
    do {                                                                                  \
        const char *text_ = (text);                                                       \
        ck_assert_msg(!strstr(text_, (words)), "\"%.1500s\" has \"%s\"", text_, (words)); \
    } while (0)

#define assert_fails(run, expected_status, words)             \
    do {                                                      \
        const outcome outcome_ = (run);                       \
        assert_contains(outcome_.err, words);                 \
        ck_assert_int_eq(outcome_.status, (expected_status)); \
    } while (0)

#endif
