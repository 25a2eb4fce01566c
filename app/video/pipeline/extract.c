/* A clip's frames as they were decoded, for a job that makes photos of them. */
#include "video/clip/clip_color.h"
#include "video/decode/source.h"
#include "video/frame/converter.h"
#include "video/frame/reshape.h"
#include "video/libav/log.h"
#include "video/video.h"

typedef struct extractor {
    job *job;
    clip_info clip;
    source source;
    converter converter;
    reshaper reshaper;
    reshaping shape;
    AVRational rate;
    frame_view view;
    int orientation;
    bool reads_full_range;
} extractor;

/* Two bits hold the tens of the frames, so the later ones of a fast rate have no timecode. */
static packed_timecode pack_timecode(timecode_text stated)
{
    packed_timecode result = {true, strchr(stated.text, ';') ? TIMECODE_DROPS_FRAMES : 0};
    char *rest = stated.text;
    for (int shift = 24; shift >= 0; shift -= 8, rest += *rest != 0) {
        const unsigned long field = strtoul(rest, &rest, 10);
        result.is_set &= field < (shift % 24 ? 60 : 40);
        result.packed |= (uint32_t)(field / 10 << 4 | field % 10) << shift;
    }
    return result;
}

static void prepare(extractor *e, const video_settings *settings)
{
    static const int orientations[] = {1, 2, 4, 3, 5, 6, 8, 7};
    const clip_info *clip = &e->clip;
    const turning turn = clip_turning(clip);
    const borders crop = clip_crop(clip);
    e->orientation = orientations[4 * turn.transposes + 2 * turn.flips_down + turn.flips_across];
    e->rate = settings->rate.frames ? (AVRational){settings->rate.frames, settings->rate.seconds}
                                    : clip->rate;
    e->view = (frame_view){.input = clip_look_input(clip),
                           .depth = pixels_depth(clip->first->format),
                           .aspect = clip->aspect.num > 0 ? av_q2d(clip->aspect) : 1};
    /* No photo can say that it has fields. */
    e->shape = (reshaping){clip->fields == AV_FIELD_PROGRESSIVE ? AV_FIELD_UNKNOWN : clip->fields,
                           crop.left, crop.top, crop.right, .crop_bottom = crop.bottom};
    if (e->shape.deinterlaces)
        job_note(e->job, "it is interlaced, and its pictures are made from their first fields");

    job quiet; /* a look that does not fit is for the visitor to report */
    resolved_look look;
    job_init_helper(&quiet, e->job, e->job->input);
    e->reads_full_range = job_resolve_look(&quiet, e->view.input, &look) &&
                          clip_is_read_as_full(clip, settings, &look);
    resolved_look_free(&look);
    job_destroy(&quiet);
}

static bool make_view(extractor *e, clip_frame *frame, int index)
{
    const clip_info *clip = &e->clip;
    video_color c = color_of_frame(e->source.settings, frame->av);
    c.space = clip->color.space;
    if (e->reads_full_range)
        color_set_range(&c, LG_RANGE_FULL);
    lg_error error;
    if (!color_check(e->job, &c, frame->av))
        return false;
    if (!converter_make_direct(&e->converter, frame, &error) ||
        !reshape(&e->reshaper, &e->shape, frame, &error))
        return job_fail(e->job, "%s: %s", job_input_name(e->job), error.message);
    e->view.picture = frame_picture(frame, &c);
    e->view.picture.orientation = e->orientation;
    if (*clip_timecode(clip, e->rate).text)
        e->view.timecode = pack_timecode(clip_timecode_after(clip, e->rate, index));
    return true;
}

static void visit_all(extractor *e, view_visitor *visit, void *context)
{
    const double frames = clip_seconds(&e->clip) * av_q2d(e->rate);
    AVPacket *packet = av_packet_alloc();
    int count = 0;
    source_start(&e->source, e->source.starts_with_shown_frame ? (AVRational){0, 1} : e->rate);
    for (bool more = packet || job_fail_memory(e->job); more; av_packet_unref(packet)) {
        clip_frame frame = {0};
        const read_result result = source_read(&e->source, &frame, packet);
        more = result == READ_PACKET;
        if (result == READ_FRAME && make_view(e, &frame, count++))
            more = visit(context, &e->view, frames > 0 ? count / frames : -1) &&
                   !e->source.starts_with_shown_frame;
        frame_free(&frame);
    }
    av_packet_free(&packet);
}

bool video_extract(job *j, const video_settings *settings, extraction which, view_visitor *visit,
                   void *context)
{
    log_capture(j->run->reporter);
    extractor e = {.job = j};
    const bool opened = source_open(&e.source, j, settings,
                                    (demuxer_options){.salvage = settings->salvage}, &e.clip);
    e.source.starts_with_shown_frame = which == EXTRACT_STILL;
    if (opened && source_probe(&e.source)) {
        prepare(&e, settings);
        visit_all(&e, visit, context);
    }
    source_close(&e.source);
    clip_info_free(&e.clip);
    converter_close(&e.converter);
    reshaper_close(&e.reshaper);
    return !j->failed;
}
