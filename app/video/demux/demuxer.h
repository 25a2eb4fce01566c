/* The demux stage: reads a clip's packets, and notices when some are missing. */
#ifndef APP_VIDEO_DEMUX_DEMUXER_H
#define APP_VIDEO_DEMUX_DEMUXER_H

#include "video/demux/feed_reader.h"

typedef enum read_result {
    READ_PACKET,
    READ_FRAME,
    READ_END,
    READ_FAILED
} read_result;

/* The container's colour tags, from before libavformat has replaced them with a decoder's. */
typedef struct container_tags {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorSpace matrix;
} container_tags;

typedef struct demuxer_options {
    bool salvage;
    int track;            /* the index of the video to read, plus 1; 0 for the main one */
    bool trusts_header;   /* so no frame is decoded to complete it */
    AVRational feed_rate; /* for a job that has a feed */
} demuxer_options;

typedef struct demuxer {
    job *job;
    demuxer_options options;
    AVFormatContext *format;
    feed_reader *feed; /* if set, `format` is only a header */
    AVStream *video;   /* the track to grade */
    AVRational rate;   /* its nominal frames a second, always plausible */
    container_tags color;

    /* While `recording`, packets are kept so that they can be read again, even from a pipe. */
    bool recording;
    AVPacket **backlog;
    int backlog_count, backlog_next;
    int backlog_decoded; /* the video packets before this one are not read again */
    size_t backlog_bytes;

    int stream_count;          /* those that were there at the start */
    int64_t *next_dts;         /* by stream, in AV_TIME_BASE units like the next two */
    int64_t offset;            /* closes the gaps in a broadcast's clock */
    int64_t reached;           /* the end of the latest packet so far */
    int64_t video_bytes_end;   /* where the last video packet ended in the file */
    const char *logged_damage; /* damage that the demuxer passed over, or NULL */
    bool count_skipped;        /* MPEG-TS: packets may be missing */
    bool ended, damaged;
} demuxer;

/* Recording begins at once. Close it even after a failure. */
bool demuxer_open(demuxer *d, job *j, demuxer_options options);
void demuxer_close(demuxer *d);

read_result demuxer_read(demuxer *d, AVPacket *packet);

/* Goes back to the first recorded packet. Without `with_video`, the video packets that have been
 * read already are left out, for a decoder that has had them. */
void demuxer_replay(demuxer *d, bool with_video);

/* Whether such a replay has yet to reach the point where reading had stopped. */
bool demuxer_is_catching_up(const demuxer *d);

/* The first recorded packet of the video track that has any data, or NULL. */
const AVPacket *demuxer_first_video_packet(const demuxer *d);

/* True of broadcast formats, such as MPEG-TS. */
bool demuxer_clock_may_jump(const demuxer *d);

/* False for pipes, for raw streams, which have no times, and where the clock may jump. */
bool demuxer_can_seek(const demuxer *d);

/* Goes to a key frame near `time`, preferably before it, and starts a new recording. */
bool demuxer_seek(demuxer *d, int64_t time);

/* The same for a clip that cannot seek, by reading all that comes before. */
bool demuxer_read_to(demuxer *d, int64_t time);

/* For MP4 and QuickTime; see quicktime/box.h. */
void demuxer_load_movie_header(const demuxer *d, buffer *movie_header);

bool demuxer_is(const demuxer *d, const char *format_name);

/* The time that players show as 0:00, and the clip's length or 0, in AV_TIME_BASE units. */
int64_t demuxer_start(const demuxer *d);
int64_t demuxer_length(const demuxer *d);

/* Fails the job, saying how far reading got. With --salvage, warns once and returns true. */
bool demuxer_report_damage(demuxer *d, const char *what);
bool demuxer_report_damage_at(demuxer *d, const char *what, int64_t time);

#endif
