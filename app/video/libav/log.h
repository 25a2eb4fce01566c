/* libav* explains most failures only in its log. This keeps each thread's latest explanation, and
 * shows the rest of the log under --verbose. */
#ifndef APP_VIDEO_LIBAV_LOG_H
#define APP_VIDEO_LIBAV_LOG_H

#include "base/reporter.h"

/* Damage that a decoder logs, on any thread, also sets the atomic_bool that its context's `opaque`
 * points to, if any. Safe to call again, and from any thread. */
void log_capture(const reporter *to);

/* Forgets what this thread has logged. */
void log_clear(void);

/* Why this thread's last call failed: the first error since log_clear, or else the text of `code`.
 */
const char *log_reason(int code);

/* The last warning before that first error, or NULL. */
const char *log_warning(void);

/* The first error that a demuxer logged since log_clear, even if it carried on. NULL if none. */
const char *log_demuxer_error(void);

/* An encoder only warns of a parameter that its library refuses. The last such warning, or NULL. */
const char *log_ignored_parameter(void);

#endif
