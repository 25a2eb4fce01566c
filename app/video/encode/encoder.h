/* The encode stage: retags and retimes graded frames, and has a codec turn them into packets. */
#ifndef APP_VIDEO_ENCODE_ENCODER_H
#define APP_VIDEO_ENCODE_ENCODER_H

#include "video/codec/codec.h"
#include "video/encode/timing.h"
#include "video/frame/compare.h"

/* Takes a packet with its track's index in the source, timed in plan->video.time_base. False after
 * failing the job. */
typedef bool packet_writer(void *context, AVPacket *packet);

typedef struct encoder {
    const output_plan *plan;
    encoder_info codec;
    void *state;
    int losses;                               /* the LOSES_ bits of its pixel format */
    bool matrix_was_forced, range_was_forced; /* by the codec or the container */

    packet_writer *write; /* the caller sets these two before the first frame */
    void *context;

    AVPacket *packet;
    clip_frame previous; /* kept where gaps must be filled by repeating it */
    frame_clock clock;
    thumbnail first;   /* of the first frame */
    int64_t sound_end; /* the caller may keep it up to date, in AV_TIME_BASE units */
} encoder;

/* The format that keeps most of the source among those that `codec` takes; or the one asked for,
 * and AV_PIX_FMT_NONE if `codec` does not take it. `losses` gets LOSES_ bits. */
enum AVPixelFormat choose_pixel_format(const encoder_info *codec, const output_plan *plan,
                                       int *losses);

/* Whether it is to be 8-bit 4:2:0, which every player takes: as H.264 is, unless that is kept. */
bool makes_plain_video(const encoder_info *codec, const output_plan *plan);
reshaping reshaping_for(const encoder_info *codec, const output_plan *plan);

/* Sets plan->frames and plan->video. Does not fail the job. Close it even after a failure. */
bool encoder_open(encoder *e, const encoder_info *codec, output_plan *plan, lg_error *why);
void encoder_close(encoder *e);

/* Waits until `frame` is ready and encodes it. NULL drains the codec. False after failing the job.
 */
bool encoder_put(encoder *e, clip_frame *frame);

/* For a clip in parts. Skipping moves the clock past a frame that another run encodes, and comes
 * before any frame is put. Draining is not the end of the clip: a restart may follow, after which
 * no packet depends on an earlier one. */
bool encoder_skip(encoder *e, clip_frame *frame);
bool encoder_drain(encoder *e);
bool encoder_restart(encoder *e);

/* Whether the codec's bitstream says what its colours mean. */
bool codec_tags_color(enum AVCodecID id);

/* Warns of whatever `frame` carries that will not reach the output. */
void encoder_warn_of_losses(const encoder *e, const AVFrame *frame);
void warn_of_dynamic_hdr(job *j, const char *name);

#endif
