/* A clip's frames as RGB pictures, for the commands that look at them and write no clip. */
#include "video/frames.h"
#include "video/log.h"
#include "video/metadata.h"
#include "video/video.h"

typedef struct reader {
    task *task;
    source source;
    converter converter;
    lg_look *nothing;
    video_frame frame;
} reader;

/* As an EXIF orientation. */
static int orientation_of(const source *s)
{
    const double degrees = metadata_rotation(s);
    return degrees == 90 ? 6 : degrees == 180 ? 3 : degrees == 270 ? 8 : 1;
}

static bool convert_to_rgb(reader *r, const AVFrame *frame, const colour *c, lg_error *error)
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
    const lg_format format = colour_format(c, pixels_format(frame), frame);
    const lg_image image = pixels_image(frame);
    lg_plan *plan;
    const bool ok = lg_plan_create(r->nothing, &format, &floats, NULL, &plan, error) == LG_OK &&
                    lg_plan_apply(plan, &image, &rgb->image, NULL, error) == LG_OK;
    lg_plan_destroy(plan);
    return ok;
}

static bool take_frame(reader *r, const AVFrame *frame)
{
    colour c;
    if (!colour_of_frame(r->task, frame, &c))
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
    return ok || task_fail(r->task, "%s: %s", task_input_name(r->task), error.message);
}

static void visit_all(reader *r, frame_visitor *visit, void *context)
{
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    bool more = (frame && packet && lg_look_create(&r->nothing, NULL) == LG_OK) ||
                task_fail_memory(r->task);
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

bool video_read_frames(const options *o, const char *path, double start, frame_visitor *visit,
                       void *context, lg_error *error)
{
    log_capture();
    options from_start = *o;
    from_start.video.start = start;
    task t;
    task_begin(&t, &from_start, NULL, path, "-");
    reader r = {.task = &t};
    if (source_open(&r.source, &t) && source_probe(&r.source, NULL) &&
        source_start(&r.source, false))
        visit_all(&r, visit, context);
    source_close(&r.source);
    converter_close(&r.converter);
    lg_look_destroy(r.nothing);
    picture_free(&r.frame.picture);

    /* The caller reports the failure, not task_end. */
    const bool failed = atomic_exchange(&t.failed, false);
    if (failed)
        *error = t.error;
    task_end(&t);
    return !failed;
}
