/* The formats that lutgrade writes, and what each can hold. */
#ifndef APP_VIDEO_CONTAINER_H
#define APP_VIDEO_CONTAINER_H

#include "run/job.h"
#include "video/libav.h"

typedef struct container {
    const char *name, *extensions, *muxer;
    /* What to fall back on, in order. Each list ends with NULL. */
    const char *video_codecs[3];
    const char *audio_encoders[3];
    const char *subtitle_encoder;
    const char *only_codecs; /* for muxers that would take anything and write it unreadably */
    bool quicktime;          /* MP4 and MOV: an index, timecode, chapters and rotation */
    bool matroska;           /* tags, chapters and alpha in VP9 */
    bool attachments, cover_art;
    bool constant_rate;      /* frames and sound carry no times of their own */
    bool untagged;           /* it has nowhere to say what the colours mean */
    const char *raw_formats; /* the pixel formats that it can name when uncompressed */
    int sample_rate;         /* the only one that it takes, or 0 */
} container;

/* By the output's extension. NULL after failing the task. */
const container *container_for_output(job *t);

/* NULL if lutgrade writes no format with this file name's extension. */
const container *container_for_name(const char *name);

/* False only if it certainly does not take the codec; a trial header settles the rest. */
bool container_may_take(const container *c, enum AVCodecID codec);

#endif
