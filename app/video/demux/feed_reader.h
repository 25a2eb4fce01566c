/* Stands in for libavformat where a job has a feed: it gives each frame as a packet of raw video,
 * and reads several ahead on the run's threads. */
#ifndef APP_VIDEO_DEMUX_FEED_READER_H
#define APP_VIDEO_DEMUX_FEED_READER_H

#include "run/job.h"
#include "video/feed.h"
#include "video/libav/libav.h"

typedef struct feed_reader feed_reader;

/* Also makes a header for the one track, which has no `pb`. NULL if memory runs out. Free the
 * header either way. */
feed_reader *feed_reader_open(const job *j, AVRational rate, AVFormatContext **header);
void feed_reader_close(feed_reader *r); /* accepts NULL */

/* 0, AVERROR_EOF or AVERROR(ENOMEM); or AVERROR_INVALIDDATA with the reason, after which the next
 * frame may be read. */
int feed_reader_read(feed_reader *r, AVPacket *packet, lg_error *why);
void feed_reader_seek(feed_reader *r, int64_t index);

#endif
