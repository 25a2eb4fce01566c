/* A video decoder or encoder is a table of functions. To add one, define its table in a new file in
 * this folder, and give it a row in registry.c.
 *
 * `send` and `receive` work as libavcodec's do, so a codec may keep several frames in flight:
 * - After each `send`, the caller calls `receive` until it returns AVERROR(EAGAIN).
 * - `send` gets NULL at the end. `receive` then returns all that is left, and AVERROR_EOF.
 * - A failure is an AVERROR. Log its reason with av_log at AV_LOG_ERROR, and the user will see it.
 *
 * One thread at a time calls a codec. If the clip is graded on the GPU, that thread is bound to it.
 * `close` follows every `open` that has set `*state`, even one that failed. */
#ifndef APP_VIDEO_CODEC_CODEC_H
#define APP_VIDEO_CODEC_CODEC_H

#include "video/clip/output_plan.h"
#include "video/frame/frame.h"

typedef struct decoder_config {
    run *run;
    const AVStream *track;
    bool salvage; /* conceal damage where possible, instead of failing */
    int threads;

    bool starts_in_mid_clip;
    int64_t end; /* of the job's range, in the track's time base */

    /* For decoders on the GPU. The first frame has been decoded in software already. */
    gpu *gpu;
    const AVFrame *first; /* without its pixels */
    int sharers;          /* how many clips are using the GPU at once */
    int most_lanes;       /* decoders that work side by side */
} decoder_config;

typedef struct decoder_ops {
    const char *hardware; /* if set, the job's device is reported "with" this */
    double cpu_cost;      /* seconds of one core that the GPU saves on each pixel */

    bool (*takes)(const AVCodecParameters *video);
    bool (*open)(void **state, const decoder_config *config, lg_error *why);
    int (*send)(void *state, const AVPacket *packet);

    /* Sets `frame` only on success. It needs best_effort_timestamp, colour tags and field order,
     * and decode_error_flags if it is damaged. In GPU memory it needs a direct pixel format.
     * AVERROR_EXTERNAL, ENOSYS and ENOMEM end the job, and so does AVERROR_PATCHWELCOME, unless
     * software can take over. Any other failure counts as damage. Frames may outlive the decoder.
     */
    int (*receive)(void *state, clip_frame *frame);
    void (*close)(void *state);
} decoder_ops;

/* In order of preference, ending with NULL. One that fails before its first frame is passed over
 * for the next, so only the last one's failure is an error. */
extern const decoder_ops *const cpu_decoders[];
extern const decoder_ops libav_decoder;

/* NULL if there is none for this codec. */
const decoder_ops *find_gpu_decoder(const AVCodecParameters *video);

/* One of the encoders, or profiles, that a table offers. */
typedef struct encoder_info {
    const struct encoder_ops *ops;
    const void *variant; /* for the table's own use */
    const char *name;
    enum AVCodecID id;
    const struct codec_profile *profile; /* the one that was asked for, or NULL */
    const enum AVPixelFormat *formats;   /* ending with AV_PIX_FMT_NONE; NULL if any will do */

    /* Its formats are those that it might code, the richest first; only opening it tells. Frames
     * come in their hardware_layout. */
    bool is_hardware;
    bool lacks_fields;  /* whatever its codec can do */
    bool counts_frames; /* it must be given the times 0, 1, 2... */

    /* Every encoder takes frames in host memory. With this, frames that are graded on the GPU stay
     * there, unless they need libswscale afterwards. Each frame says where it is. */
    bool takes_gpu_frames;
    double cpu_cost;        /* as for decoders */
    bool has_quality_scale; /* --crf applies */
    bool keeps_captions;
    bool keeps_hdr_metadata; /* in its own bitstream */
} encoder_info;

typedef struct encoder_list {
    int count;
    encoder_info encoders[8];
} encoder_list;

typedef struct encoder_ops {
    /* Appends its encoders for `name`, which is a value of --codec or libavcodec's for a codec. */
    void (*find)(const char *name, const video_settings *settings, encoder_list *list);

    /* Opens an encoder for plan->frames. `stream` arrives with the time base, codec, size, format,
     * aspect, field order and colour tags; add the rest, such as the profile, tag and extradata. */
    bool (*open)(void **state, const encoder_info *info, const output_plan *plan,
                 coded_stream *stream, lg_error *why);

    /* The frame's planes are ready. To use them after returning, keep a frame_share of it. */
    int (*send)(void *state, const clip_frame *frame);

    /* The packet needs its pts, dts and key flag, and must be in host memory. */
    int (*receive)(void *state, AVPacket *packet);
    void (*close)(void *state);
} encoder_ops;

extern const encoder_ops libav_encoder;

/* The encoders of every table for `name`, the best first. */
encoder_list find_encoders(const char *name, const video_settings *settings);

#endif
