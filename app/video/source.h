/* The part of a clip that is to be graded. Its first frame is decoded on opening, so that all
 * decisions rest on what the pictures are and not on what the container claims. */
#ifndef APP_VIDEO_SOURCE_H
#define APP_VIDEO_SOURCE_H

#include "video/decoder.h"

typedef struct source {
    task *task;
    demuxer input;
    decoder decoder;
    AVFrame *first;
    AVFrame *held;           /* the first again, from source_start until it is read */
    AVFrame *before, *after; /* those on either side of the start, until they are read */
    AVRational rate;
    enum AVFieldOrder fields; /* progressive, TT or BB */

    /* Times in the file, in AV_TIME_BASE units. */
    int64_t start, end; /* INT64_MIN and INT64_MAX unless the clip is trimmed */
    int64_t origin;     /* becomes time 0 in the output */
    bool overshot;      /* no frame at or before the start has been seen since the last seek */
    bool video_done;
    bool *track_done;
} source;

/* Needs source_close even after a failure. */
bool source_open(source *s, task *t);
void source_close(source *s);

/* Starts decoding in earnest, on NVDEC if `nvdec` is given and yields the same pictures. */
bool source_start(source *s, AVBufferRef *nvdec);

/* The next frame, or packet of another track, timed from the origin in its track's time base. */
read_result source_read(source *s, AVFrame *frame, AVPacket *packet);

/* Where the graded part lies in the output, in seconds. `length` is 0 if unknown. */
void source_span(const source *s, double *begin, double *length);

bool source_suits_nvdec(const source *s);

/* From the video track, or failing that the first frame. NULL if neither has it. */
const void *source_side_data(const source *s, enum AVPacketSideDataType type, size_t *size);

#endif
