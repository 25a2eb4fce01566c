#ifndef APP_VIDEO_QUICKTIME_FINISH_H
#define APP_VIDEO_QUICKTIME_FINISH_H

#include "base/error.h"
#include "video/quicktime/carry.h"

/* The muxer began the file `gap` bytes in. This adds the carried boxes to its index, and puts that
 * at the front, so that no sample has to move. An index that does not fit there stays last. */
bool finish_movie(const char *path, int64_t gap, const carry *c, lg_error *error);

#endif
