#include "video/decode/rate.h"

#include <math.h>

/* A frame that comes this much late, in the shorter of the two kinds of frame, is still on time. */
#define LATENESS 0.45

static double in_frames(const rate_converter *c, int64_t time, AVRational time_base)
{
    return (double)time * av_q2d(time_base) * av_q2d(c->rate);
}

bool rate_converter_put(rate_converter *c, clip_frame *frame, AVRational time_base)
{
    const AVFrame *last = c->shown.av;
    c->has_ended = !frame;
    if (frame) {
        const double allowance = LATENESS * fmin(av_q2d(c->rate) / av_q2d(c->source_rate), 1);
        c->until = (int64_t)ceil(in_frames(c, frame->av->pts, time_base) - allowance);
        c->coming = frame_move(frame);
    } else if (last) {
        c->until = FFMAX(llround(in_frames(c, last->pts + FRAME_DURATION(last), time_base)),
                         c->next + !c->has_given_frame);
    }
    if (!last)
        c->next = c->until;
    return (double)(c->until - c->next) <= LONGEST_GAP * av_q2d(c->rate);
}

bool rate_converter_take(rate_converter *c, clip_frame *frame)
{
    const bool is_due = c->next < c->until,
               is_last_use = c->next + is_due >= c->until && c->coming.av;
    if (is_due) {
        /* A frame that has no other owner can be graded in place. */
        *frame = is_last_use ? frame_move(&c->shown) : frame_share(&c->shown);
        if (frame->av) {
            frame->av->pts = c->next;
            FRAME_DURATION(frame->av) = 1;
        }
        c->next++;
        c->has_given_frame = true;
    }
    if (is_last_use) {
        frame_free(&c->shown);
        c->shown = frame_move(&c->coming);
    }
    return is_due;
}

void rate_converter_close(rate_converter *c)
{
    frame_free(&c->shown);
    frame_free(&c->coming);
}
