/* frei0r has no way to report a failure, so it goes to stderr, where hosts keep their log. */
#ifndef FREI0R_LOG_H
#define FREI0R_LOG_H

#include <stdatomic.h>
#include <stdio.h>

#define log_line(format, ...) fprintf(stderr, "lutgrade: " format "\n", __VA_ARGS__)
#define log_failure(message) log_line("%s; the picture is left as it is", message)

/* Once in the process, since a host makes several instances for one filter. */
#define log_once(...)                                 \
    do {                                              \
        static atomic_flag logged = ATOMIC_FLAG_INIT; \
        if (!atomic_flag_test_and_set(&logged))       \
            log_line(__VA_ARGS__);                    \
    } while (0)

#endif
