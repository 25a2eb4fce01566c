/* The mux stage: writes the encoder's packets and those of the other tracks into the output. */
#ifndef APP_VIDEO_MUX_MUXER_H
#define APP_VIDEO_MUX_MUXER_H

#include "video/clip/output_plan.h"

typedef struct muxer {
    output_plan *plan;
    const char *path;
    int64_t gap; /* see mux/quicktime.h */
    AVFormatContext *format;
    /* The decoder may read far ahead, so the other tracks' packets wait for the picture. */
    struct AVFifo *waiting;
    size_t waiting_bytes;
    int64_t picture_time; /* in AV_TIME_BASE units */
    bool write_failed;    /* as opposed to a conversion failing */
} muxer;

/* All return false after failing the job. `path` is NULL for stdout. Close it even then. */
bool muxer_open(muxer *m, output_plan *plan, const char *path);

/* A packet from the encoder of a graded track. */
bool muxer_put_video(muxer *m, AVPacket *packet);

/* A packet from the demuxer, which is copied, converted or dropped as its track's action says. */
bool muxer_put_other(muxer *m, AVPacket *packet);

/* Drains the conversions, and completes and closes the file. */
bool muxer_finish(muxer *m);
void muxer_close(muxer *m);

#endif
