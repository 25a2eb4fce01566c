/* Calls that end the process if they fail, for code that the benchmark shares with the tests. */
#ifndef TESTS_SUPPORT_MUST_H
#define TESTS_SUPPORT_MUST_H

#include <lutgrade/base.h>

/* Zeroed host memory. */
void *must_alloc(size_t count, size_t size);

/* Takes a call's status and the error that the call fills. */
void must_succeed(lg_status status, const lg_error *error);

#endif
