/* The formats that lutgrade writes, and what each can hold. */
#ifndef APP_VIDEO_CLIP_CONTAINER_H
#define APP_VIDEO_CLIP_CONTAINER_H

#include "run/job.h"
#include "video/libav/libav.h"

typedef struct container {
    const char *name, *extensions, *muxer;
    /* For tracks that cannot keep their codec, in order of preference. Each list ends with NULL. */
    const char *video_codecs[3];
    const char *audio_encoders[3];
    const char *subtitle_encoder;
    const char *only_codecs; /* for muxers that would take anything and write it unreadably */
    const char *not_codecs;  /* for those that would write only these unreadably */
    const char *brand;       /* in place of the muxer's own */
    bool blu_ray;            /* MPEG-TS with a time before each packet */
    bool quicktime;          /* MP4 and MOV: an index, timecode, chapters and rotation */
    bool matroska;           /* tags, chapters and alpha in VP9 */
    bool attachments, cover_art;
    bool constant_rate;      /* frames and sound carry no times of their own */
    bool ends_together;      /* it ends with its shortest track */
    bool untagged;           /* it has nowhere to say what the colours mean */
    const char *raw_formats; /* the pixel formats that it can name when uncompressed */
    int sample_rate;         /* the only one that it takes, or 0 */
} container;

/* By the output's extension. NULL after failing the job. */
const container *container_for_output(job *j);

/* NULL if lutgrade writes no format with this file name's extension. */
const container *container_for_name(const char *name);

/* QuickTime's muxer under MP4's brand, which is how cameras put PCM sound into an MP4. */
extern const container mp4_with_pcm;

/* Whether it stores a codec's configuration in its header, and not among the packets. */
bool container_has_global_header(const container *c);

/* False only if it certainly refuses the codec. To be sure of the rest, see mux/header.h. */
bool container_may_take(const container *c, enum AVCodecID codec);

#endif
