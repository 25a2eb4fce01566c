/* Turns the video track's packets into frames that each have a time and a duration. */
#ifndef APP_VIDEO_DECODER_H
#define APP_VIDEO_DECODER_H

#include "video/demuxer.h"

typedef struct decoder {
    demuxer *input;
    AVCodecContext *codec;
    int64_t usual_duration, last_pts, next_pts; /* in the track's time base */
    int failures;
    atomic_bool complained; /* see log.h */
    bool started;           /* a key frame has gone in */
    bool lenient;           /* errors are expected, as just after a seek */
    bool on_trial;          /* errors are not the file's fault, and go unreported */
} decoder;

/* `nvdec` is a CUDA device, whose decoder begins on trial, or NULL for software.
 * Needs decoder_close even after a failure. */
bool decoder_open(decoder *d, demuxer *input, AVBufferRef *nvdec, int threads);
void decoder_close(decoder *d);

/* Reads on until there is a frame, or a packet of another track. */
read_result decoder_read(decoder *d, AVFrame *frame, AVPacket *packet);

/* The nominal frames a second, never nonsense. */
AVRational decoder_frame_rate(const demuxer *input);

/* libavcodec's thread_count for a task's threads. */
int codec_threads(int threads);

#endif
