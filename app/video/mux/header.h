/* Builds the output's tracks and metadata from the plan, and writes them as its header. */
#ifndef APP_VIDEO_MUX_HEADER_H
#define APP_VIDEO_MUX_HEADER_H

#include "video/clip/output_plan.h"

/* Writes a header for the picture, and `other` unless it is NULL, into memory, because libavformat
 * has no other way to ask what a format refuses. Running out of memory fails the job. */
bool header_is_accepted(output_plan *plan, const track *other);

/* Opens `url`, and writes the header and any cover art after a `gap` of bytes. Returns an AVERROR.
 * The caller frees
 * `*format` even after a failure. */
int header_write(output_plan *plan, const char *url, int64_t gap, AVFormatContext **format);

#endif
