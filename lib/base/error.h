#ifndef LG_BASE_ERROR_H
#define LG_BASE_ERROR_H

#include <lutgrade/base.h>

/* Fills `error`, which may be NULL. Use lg_fail. */
__attribute__((format(printf, 3, 4))) void lg_error_set(lg_error *error, lg_status status,
                                                        const char *format, ...);

/* Fills `error` and yields `status`. A macro, so that analysers see which status comes back. */
#define lg_fail(error, status, ...) (lg_error_set(error, status, __VA_ARGS__), (status))

#define lg_fail_memory(error) lg_fail(error, LG_ERROR_MEMORY, "out of memory")

/* Passes on the first failure among those of parallel tasks, or yields LG_OK. */
lg_status lg_first_failure(const lg_error *failures, int count, lg_error *error);

/* Returns from the calling function if `call` fails. Only for code that holds no resources. */
#define LG_TRY(call)                     \
    do {                                 \
        const lg_status tried_ = (call); \
        if (tried_ != LG_OK)             \
            return tried_;               \
    } while (0)

/* Returns from the calling function if an argument is NULL. */
#define LG_REQUIRE(argument, error)                                                          \
    do {                                                                                     \
        if (!(argument))                                                                     \
            return lg_fail(error, LG_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #argument); \
    } while (0)

/* Begins a function that returns a handle, so that every failure leaves it NULL. */
#define LG_CLEAR_OUTPUT(handle, error) \
    do {                               \
        LG_REQUIRE(handle, error);     \
        *(handle) = NULL;              \
    } while (0)

#endif
