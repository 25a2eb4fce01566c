/* The packets of a track that were written, or that were read back. */
#ifndef APP_VIDEO_CLIP_TRACK_RECORD_H
#define APP_VIDEO_CLIP_TRACK_RECORD_H

#include "video/libav/libav.h"

enum {
    RECORDED_TIMES = 32
};

/* Starts as all zeros. Times are in AV_TIME_BASE units. */
typedef struct track_record {
    long packets;
    bool is_timed;
    int64_t first, last, end;      /* when the earliest and the latest begin, and all end */
    int64_t times[RECORDED_TIMES]; /* of the first few, in the file's order; or AV_NOPTS_VALUE */
} track_record;

static inline void track_record_add(track_record *r, const AVPacket *packet, AVRational time_base)
{
    const int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    const int64_t time = av_rescale_q(stamp, time_base, AV_TIME_BASE_Q),
                  end = time + av_rescale_q(packet->duration, time_base, AV_TIME_BASE_Q);
    if (r->packets < RECORDED_TIMES)
        r->times[r->packets] = packet->pts == AV_NOPTS_VALUE ? AV_NOPTS_VALUE : time;
    r->packets++;
    if (stamp == AV_NOPTS_VALUE)
        return;
    r->first = r->is_timed ? FFMIN(r->first, time) : time;
    r->last = r->is_timed ? FFMAX(r->last, time) : time;
    r->end = r->is_timed ? FFMAX(r->end, end) : end;
    r->is_timed = true;
}

static inline int64_t track_record_span(const track_record *r)
{
    return r->last - r->first;
}

#endif
