/* Gives frames the times that the output can hold, and packets the times of their frames. */
#ifndef APP_VIDEO_ENCODE_TIMING_H
#define APP_VIDEO_ENCODE_TIMING_H

#include "video/codec/codec.h"

enum {
    LONGEST_DELAY = 1024 /* frames that a codec may hold */
};

typedef struct frame_clock {
    const output_plan *plan;
    bool numbers_frames; /* the codec takes only a constant rate, so it is given 0, 1, 2... */
    bool evens_out;      /* the source's clock is too coarse for its rate */
    int64_t frames, first_pts, last_pts;
    int64_t codec_start; /* the frames that came before the codec was opened */
    int64_t last_dts;    /* in the codec's time base */
    /* Codecs reorder frames and drop their durations. */
    struct {
        int64_t pts, duration;
    } timing[LONGEST_DELAY];
} frame_clock;

/* Sets the stream's two time bases. */
void frame_clock_init(frame_clock *c, const output_plan *plan, const encoder_info *codec,
                      coded_stream *stream);

/* For a clock that starts in mid-clip: gives it the time of the clip's first frame. */
void frame_clock_resume(frame_clock *c, int64_t first_pts);

/* The next frame is the codec's first. */
void frame_clock_restart_codec(frame_clock *c);

/* In a container with a constant rate: how many frames come before a time in the source's track. */
int64_t frame_clock_count(const frame_clock *c, int64_t pts);

/* From the source's time base to the codec's, and from the codec's to the stream's. The second
 * is false if the codec's times are impossible: they go back, or it is shown before it is decoded.
 */
void frame_clock_stamp_frame(frame_clock *c, AVFrame *frame);
bool frame_clock_stamp_packet(frame_clock *c, AVPacket *packet);

void warn_of_varying_rate(job *j);

#endif
