/* What MP4 and QuickTime outputs need beyond their muxer: room for the index at the front, and the
 * source's boxes that libavformat does not know. */
#ifndef APP_VIDEO_MUX_QUICKTIME_H
#define APP_VIDEO_MUX_QUICKTIME_H

#include "video/clip/output_plan.h"

/* Sets the muxer's options. Returns an AVERROR. */
int quicktime_set_options(const output_plan *plan, AVFormatContext *format, AVDictionary **options);

/* The bytes to leave before the file's first box. With none, there is nothing to finish. */
int64_t quicktime_gap(const output_plan *plan);
bool quicktime_finish(const output_plan *plan, const char *path, int64_t gap, lg_error *error);

/* For an output of another family: the source's boxes that it loses, in words. */
void quicktime_describe_boxes(const output_plan *plan, char *text, size_t size);

#endif
