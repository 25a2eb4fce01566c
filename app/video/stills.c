/* A clip's frames as RGB pictures, for the commands that look at them and write no clip. */
#include "video/frames.h"
#include "video/log.h"
#include "video/metadata.h"
#include "video/video.h"

typedef struct reader {
    job *job;
    source source;
    converter converter;

    video_frame frame;
} reader;

/* As an EXIF orientation. */
static int orientation_of(const source *s)
{
    const double degrees = metadata_rotation(s);
    return degrees == 90 ? 6 : degrees == 180 ? 3 : degrees == 270 ? 8 : 1;
}

static bool convert_to_rgb(reader *r, const AVFrame *frame, const color *c, lg_error *error)
{
    static const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB,
                                     .sample = LG_SAMPLE_F32};
    picture *rgb = &r->frame.picture;
    if (rgb->image.width != frame->width || rgb->image.height != frame->height) {
        picture_free(rgb);
        if (!picture_create(rgb, &floats, frame->width, frame->height, error))
            return false;
        rgb->orientation = orientation_of(&r->source);
    }
    const picture stored = {color_format(c, pixels_format(frame), frame),
                            .image = pixels_image(frame)};
    rgb->space = (color_space){c->primaries, .transfer = c->transfer};
    return picture_convert(&stored, rgb, error);
}

static bool take_frame(reader *r, const AVFrame *frame)
{
    color c;
    if (!color_of_frame(r->job, r->source.input.settings, frame, &c))
        return false;
    const enum AVPixelFormat stored = pixels_format(frame);
    AVFrame *repacked = NULL;
    lg_error error;
    const int code = pixels_are_direct(stored)
                         ? 0
                         : converter_run(&r->converter, frame, pixels_nearest_direct(stored),
                                         frame->width, frame->height, &repacked);
    const bool ok = code < 0 ? fail(&error, "%s", log_reason(code))
                             : convert_to_rgb(r, repacked ? repacked : frame, &c, &error);
    av_frame_free(&repacked);

    double begin;
    const AVRational aspect = av_guess_sample_aspect_ratio(r->source.input.format,
                                                           r->source.input.video, r->source.first);
    source_span(&r->source, &begin, &r->frame.length);
    const double tick = av_q2d(r->source.input.video->time_base);
    r->frame.time = (double)frame->pts * tick - begin;
    r->frame.from = (double)frame->pts * tick +
                    (double)(r->source.origin - demuxer_start(&r->source.input)) / AV_TIME_BASE;
    r->frame.until = r->frame.from + (double)FRAME_DURATION(frame) * tick;
    r->frame.rate = av_q2d(r->source.rate);
    r->frame.aspect = aspect.num > 0 ? av_q2d(aspect) : 1;
    return ok || job_fail(r->job, "%s: %s", job_input_name(r->job), error.message);
}

static void visit_all(reader *r, frame_visitor *visit, void *context)
{
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    bool more = (frame && packet) || job_fail_memory(r->job);
    while (more) {
        const read_result result = source_read(&r->source, frame, packet);
        more = result == READ_PACKET ||
               (result == READ_FRAME && take_frame(r, frame) && visit(context, &r->frame));
        av_frame_unref(frame);
        av_packet_unref(packet);
    }
    av_frame_free(&frame);
    av_packet_free(&packet);
}

bool video_read_frames(run *owner, const video_settings *settings, const char *path, double start,
                       frame_visitor *visit, void *context, lg_error *error)
{
    log_capture(owner->reporter);
    job t;
    job_init(&t, owner, NULL, path, &(destination){.name = "-"});
    t.range.start = start;
    reader r = {.job = &t};
    if (source_open(&r.source, &t, settings) && source_probe(&r.source, NULL) &&
        source_start(&r.source, false))
        visit_all(&r, visit, context);
    source_close(&r.source);
    converter_close(&r.converter);

    picture_free(&r.frame.picture);

    const bool failed = t.failed;
    if (failed)
        *error = t.error;
    job_destroy(&t);
    return !failed;
}
