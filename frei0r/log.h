/* frei0r has no way to report a failure, so it goes to stderr, where hosts keep their log. */
#ifndef FREI0R_LOG_H
#define FREI0R_LOG_H

#include <stdio.h>

#define log_line(format, ...) fprintf(stderr, "lutgrade: " format "\n", __VA_ARGS__)
#define log_failure(message) log_line("%s; the picture is left as it is", message)

#endif
