#include "video/demux/open.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "video/clip/clip_info.h"
#include "video/libav/log.h"

/* Playlists, patterns and other formats that name further files are left out on purpose. */
static const char known_formats[] = "mov,matroska,avi,mpegts,mpeg,mxf,yuv4mpegpipe,nut,flv,ogg,asf,"
                                    "dv,ivf,gif,h264,hevc,obu,m4v,mpegvideo,dnxhd";

#define MOST_TAGS 2000
#define MOST_CHAPTERS 2000

typedef struct opening {
    const AVFormatContext *format;
    const char *excess; /* the limit that it has passed */
} opening;

/* The callback outlasts the opening, and so cannot point to it. */
static _Thread_local opening *in_progress;

/* libavformat's time grows with the square of each count, so it is stopped in mid-header. */
static int is_past_limits(void *opaque)
{
    opening *o = opaque;
    int tags = av_dict_count(o->format->metadata);
    for (unsigned s = 0; s < o->format->nb_streams; s++)
        tags += av_dict_count(o->format->streams[s]->metadata);
    o->excess = o->format->nb_streams > MOST_TRACKS      ? AV_STRINGIFY(MOST_TRACKS) " tracks"
                : o->format->nb_chapters > MOST_CHAPTERS ? AV_STRINGIFY(MOST_CHAPTERS) " chapters"
                : tags > MOST_TAGS                       ? AV_STRINGIFY(MOST_TAGS) " tags"
                                                         : o->excess;
    return o->excess != NULL;
}

static int interrupt_opening(void *opaque)
{
    (void)opaque;
    return in_progress && is_past_limits(in_progress);
}

static int open_url(const char *url, bool is_pipe, opening *o, AVFormatContext **format)
{
    AVDictionary *options = NULL;
    int code = AVERROR(ENOMEM);
    o->format = *format = avformat_alloc_context();
    if (url && *format &&
        av_dict_set(&options, "protocol_whitelist", is_pipe ? "pipe" : "file", 0) >= 0 &&
        av_dict_set(&options, "format_whitelist", known_formats, 0) >= 0) {
        (*format)->interrupt_callback.callback = interrupt_opening;
        in_progress = o;
        code = avformat_open_input(format, url,
                                   is_pipe ? av_find_input_format("yuv4mpegpipe") : NULL, &options);
        in_progress = NULL;
    }
    av_dict_free(&options);
    if (code >= 0)
        is_past_limits(o);
    return code;
}

bool open_input(job *j, AVFormatContext **format)
{
    const char *name = job_input_name(j);
    const bool is_pipe = is_stream(j->input);
    struct stat status;
    if (!is_pipe && stat(name, &status) != 0)
        return job_fail(j, "%s: %s", name, strerror(errno));
    if (!is_pipe && (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size == 0)))
        return job_fail(j, "%s is %s", name, S_ISDIR(status.st_mode) ? "a folder" : "empty");

    char *url = av_asprintf("%s:%s", is_pipe ? "pipe" : "file", is_pipe ? "0" : name);
    opening o = {0};
    log_clear();
    const int code = open_url(url, is_pipe, &o, format);
    av_free(url);
    if (o.excess)
        return job_fail(j, "%s has over %s, which is the limit", name, o.excess);
    if (code >= 0)
        return true;
    if (is_pipe)
        return job_fail(j, "stdin is not a YUV4MPEG2 stream: %s", log_reason(code));
    if (strstr(log_reason(code), "whitelist"))
        return job_fail(j, "%s is not a clip in a format that lutgrade reads", name);
    if (strstr(log_reason(code), "moov atom not found"))
        return job_fail(j,
                        "%s has no index: it is cut short, unfinished or not a clip, and none of "
                        "it can be read",
                        name);
    return job_fail(j, "%s: cannot read it as a clip: %s", name, log_reason(code));
}

/* One that moves, as a motion photo's still does not; then the default; then the largest. */
AVStream *find_video(const AVFormatContext *format)
{
    AVStream *best = NULL;
    int64_t best_rank = -1;
    for (unsigned s = 0; s < format->nb_streams; s++) {
        AVStream *stream = format->streams[s];
        const int64_t rank =
            (stream->nb_frames != 1 ? INT64_MAX / 2 : 0) +
            (stream->disposition & AV_DISPOSITION_DEFAULT ? INT64_MAX / 4 : 0) +
            FFMIN((int64_t)stream->codecpar->width * stream->codecpar->height, INT64_MAX / 8);
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover_art(stream) &&
            rank > best_rank) {
            best = stream;
            best_rank = rank;
        }
    }
    return best;
}
