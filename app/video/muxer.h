/* Builds the output file's tracks from a delivery. */
#ifndef APP_VIDEO_MUXER_H
#define APP_VIDEO_MUXER_H

#include "video/delivery.h"

/* Writes a header for the tracks kept so far into memory. Only a muxer knows all that it refuses.
 * Running out of memory fails the task. */
bool muxer_would_accept(delivery *d);

/* Opens `url`, and writes the header and any cover art. Returns an AVERROR. */
int muxer_open(delivery *d, const char *url, AVFormatContext **format);

/* Closes the file, finished or not. Accepts NULL. Returns an AVERROR. */
int muxer_close(AVFormatContext **format);

#endif
