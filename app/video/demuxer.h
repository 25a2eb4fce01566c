/* Reads a clip's packets, and notices when some are missing. */
#ifndef APP_VIDEO_DEMUXER_H
#define APP_VIDEO_DEMUXER_H

#include "run/job.h"
#include "video/libav.h"
#include "video/settings.h"

typedef enum read_result {
    READ_PACKET,
    READ_FRAME,
    READ_END,
    READ_FAILED
} read_result;

typedef struct demuxer {
    job *job;
    const video_settings *settings;
    AVFormatContext *format;
    AVStream *video; /* the one to grade */

    /* While `recording`, packets are kept so that they can be read again, even from a pipe. */
    bool recording;
    AVPacket **backlog;
    int backlog_count, backlog_next;
    int backlog_decoded; /* the video packets before this one are not read again */
    size_t backlog_bytes;

    int stream_count;  /* those that were there at the start */
    int64_t *next_dts; /* by stream, in AV_TIME_BASE units like the two below */
    int64_t offset;    /* closes the gaps in a broadcast's clock */
    int64_t reached;
    int64_t video_bytes_end; /* where the last video packet ended in the file */
    const char *complaint;   /* damage that the demuxer passed over, or NULL */
    bool count_skipped;      /* MPEG-TS: packets may be missing */
    bool ended, damaged;
} demuxer;

/* Needs demuxer_close even after a failure. Recording begins at once. */
bool demuxer_open(demuxer *d, job *t, const video_settings *settings);
void demuxer_close(demuxer *d);

read_result demuxer_read(demuxer *d, AVPacket *packet);

/* Goes back to the first recorded packet. For a decoder that is carrying on, leave out the
 * video that it has had. */
void demuxer_replay(demuxer *d, bool with_video);

/* Whether the next packet is another track's, from among the video that a replay leaves out. */
bool demuxer_is_catching_up(const demuxer *d);

/* Pipes cannot, nor can raw streams, which have no times, nor formats whose clock may jump. */
bool demuxer_can_seek(const demuxer *d);

/* Goes to a key frame near `time`, preferably before it, and starts a new recording. */
bool demuxer_seek(demuxer *d, int64_t time);

/* Does the same for those that cannot, by reading all that comes before. */
bool demuxer_skim(demuxer *d, int64_t time);

bool demuxer_is(const demuxer *d, const char *format_name);

/* The time that players show as 0:00, and the clip's length or 0, in AV_TIME_BASE units. */
int64_t demuxer_start(const demuxer *d);
int64_t demuxer_length(const demuxer *d);

/* Fails the task, saying how far reading got. With --salvage, warns once and returns true. */
bool demuxer_report_damage(demuxer *d, const char *what);

#endif
