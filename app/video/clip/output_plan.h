/* Everything about a clip's output, decided before encoding starts. plan/planner.h makes it, and
 * the render, encode and mux stages follow it. */
#ifndef APP_VIDEO_CLIP_OUTPUT_PLAN_H
#define APP_VIDEO_CLIP_OUTPUT_PLAN_H

#include "video/clip/clip_info.h"
#include "video/clip/container.h"
#include "video/clip/track_record.h"
#include "video/frame/reshape.h"

enum {
    LONGEST_GAP = 3600 /* seconds that may be filled by repeating one frame */
};

/* The frames that the encoder is given. */
typedef struct frame_spec {
    enum AVPixelFormat format;
    int width, height;
    enum AVFieldOrder fields; /* as in clip_info */
    AVRational aspect;
    reshaping shape;
    bool flattens; /* alpha is lost, so the picture is laid on black */
    video_color color;
    bool keeps_space; /* so the source's HDR metadata, profile and words for its curve still hold */
    enum AVPixelFormat coded_format; /* what the stream holds; differs from `format` for hardware */
} frame_spec;

/* The packets that the encoder makes of them. */
typedef struct coded_stream {
    AVCodecParameters *parameters;
    AVRational time_base;       /* of the packets that the muxer gets */
    AVRational codec_time_base; /* of the frames that the codec gets */
    bool exceeds_hardware;      /* after a failure to open: plainer frames may be taken */
} coded_stream;

typedef enum track_action {
    TRACK_DROPPED,
    TRACK_GRADED,
    TRACK_COPIED,
    TRACK_CONVERTED, /* sound or subtitles in a codec that the container refuses */
    TRACK_REBUILT    /* timecode and chapter tracks, which the muxer makes from metadata */
} track_action;

/* What reading a track ahead has shown. */
typedef struct track_survey {
    bool has_gaps;
    int64_t end;          /* on the file's clock, in AV_TIME_BASE units */
    float peak;           /* of floating-point sound */
    bool has_coordinates; /* in its subtitles */
} track_survey;

typedef struct track {
    const AVStream *in; /* in the clip_info */
    track_action action;
    const struct output_plan *picture; /* of a graded track, once that is planned */
    AVPacket *cover;                   /* in place of the source's */
    track_survey survey;

    /* The rest belongs to the mux stage. */
    AVStream *out; /* in the header that was built last */
    int out_index;
    track_record written;
    int64_t last_dts;
    int64_t sample_clock; /* for av_rescale_delta */
    int64_t next_pts;     /* of the first of `samples` */
    AVCodecContext *decoder, *encoder;
    struct SwrContext *resampler;
    struct AVAudioFifo *samples;
    bool relabeled;        /* conversion gave its channels other speaker names */
    bool takes_first_pair; /* of its channels, as stereo */
} track;

typedef struct output_plan {
    /* What it is made from. */
    job *job;
    const video_settings *settings;
    const clip_info *clip;
    const container *container;
    int threads; /* for the encoder */
    /* Set once the source's codec has proved unreadable in this container. */
    bool changes_codec, converts_sound;

    AVRational rate, tick; /* the nominal frames a second, and the time base of the frames read */
    resolved_look look;
    video_color input;     /* how the first frame is read */
    bool reads_full_range; /* whatever the tag says */
    frame_spec frames;
    coded_stream video;
    track *tracks; /* one for each of the clip's */
    int track_count;
    bool has_surveyed;
} output_plan;

static inline bool changes_rate(const output_plan *plan)
{
    return av_cmp_q(plan->rate, plan->clip->rate) != 0;
}

static inline bool track_is_written(const track *t)
{
    return t->action != TRACK_DROPPED && t->action != TRACK_REBUILT;
}

#endif
