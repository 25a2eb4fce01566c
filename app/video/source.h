/* The part of a clip that is to be graded. Its first frame is decoded before the rest, so that
 * decisions rest on what the pictures are and not on what the container claims. */
#ifndef APP_VIDEO_SOURCE_H
#define APP_VIDEO_SOURCE_H

#include "video/decoder.h"

typedef struct source {
    job *job;
    demuxer input;
    decoder decoder;
    int threads;             /* for the codecs */
    resolved_look look;      /* for the first frame, if the job has one */
    AVFrame *first;          /* as software decodes it, but with no pixels if NVDEC did */
    AVFrame *held;           /* the first as it was decoded, until it is read */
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
bool source_open(source *s, job *t, const video_settings *settings);
void source_close(source *s);

/* What the container claims, which is all that is known before the probe. */
bool source_suits_nvdec(const source *s);
double source_guess_pixels(const source *s); /* in all the frames to be graded; 0 if unknown */

/* Decodes the first frame, on NVDEC if `nvdec` is given and can. */
bool source_probe(source *s, AVBufferRef *nvdec);

/* These two enclose the reading. Stopping frees the decoder, which can take a while. */
bool source_start(source *s, bool allow_nvdec);
void source_stop(source *s);

/* The next frame, or packet of another track, timed from the origin in its track's time base. */
read_result source_read(source *s, AVFrame *frame, AVPacket *packet);

/* Where the graded part lies in the output, in seconds. `length` is 0 if unknown. */
void source_span(const source *s, double *begin, double *length);

/* From the video track, or failing that the first frame. NULL if neither has it. */
const void *source_side_data(const source *s, enum AVPacketSideDataType type, size_t *size);

#endif
