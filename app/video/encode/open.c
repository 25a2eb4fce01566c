/* Decides what frames a codec gets and how its stream is tagged, and opens it. */
#include <string.h>

#include "video/clip/clip_color.h"
#include "video/codec/hardware_encoder.h"
#include "video/encode/encoder.h"

/* The only matrix and range that the output can signal. Zero leaves either free. */
typedef struct color_limits {
    lg_matrix matrix;
    lg_range range;
} color_limits;

bool codec_tags_color(enum AVCodecID id)
{
    return codec_is(id, "h264,hevc,av1,vp9,prores,mpeg2video");
}

static color_limits limits_of(enum AVCodecID id, const container *c, lg_matrix assumed)
{
    if (id == AV_CODEC_ID_MJPEG)
        return (color_limits){LG_MATRIX_BT601, LG_RANGE_FULL};
    /* With no tags anywhere, the picture must be what readers take untagged video to be. */
    if (c->untagged && !codec_tags_color(id) && id != AV_CODEC_ID_DNXHD)
        return (color_limits){assumed, LG_RANGE_LIMITED};
    const bool no_range_tag = strcmp(c->muxer, "mov") == 0 && !codec_tags_color(id);
    return (color_limits){
        id == AV_CODEC_ID_DNXHD ? LG_MATRIX_BT709
        : id == AV_CODEC_ID_VP8 ? LG_MATRIX_BT601
                                : LG_MATRIX_NONE,
        no_range_tag || codec_is(id, "prores,dnxhd,mpeg1video,mpeg2video,mpeg4,dvvideo,v210,vp8")
            ? LG_RANGE_LIMITED
            : LG_RANGE_USUAL};
}

/* Some cameras' curves span all the codes, which ProRes and DNxHR hold under a tag of limited
 * range. Returns true if the output is such a clip. */
static bool keep_camera_codes(const encoder *e, video_color *c)
{
    const output_plan *plan = e->plan;
    const range_option asked = plan->settings->out_range;
    if (!color_space_info(&c->space).full_range || asked == RANGE_LIMITED || asked == RANGE_TV)
        return false;
    /* Steps that take stored values read such codes as limited, so they are written that way. */
    const bool passed_on = codec_hides_range(plan->clip->video->codecpar->codec_id) &&
                           !plan->settings->in_range && !plan->look.output_range;
    if (!codec_hides_range(e->codec.id)) {
        if (passed_on && !asked)
            c->range_tag = AVCOL_RANGE_JPEG;
        return false;
    }
    c->range = passed_on ? LG_RANGE_LIMITED : LG_RANGE_FULL;
    c->range_tag = AVCOL_RANGE_MPEG;
    return true;
}

/* At another size, readers would guess otherwise what an untagged picture means. */
static void state_every_tag(video_color *c, bool as_bt709)
{
    const bool is_plain = color_space_is_plain_sdr(&c->space);
    as_bt709 &= is_plain;
    if (c->matrix && (as_bt709 || c->matrix_tag == AVCOL_SPC_UNSPECIFIED))
        color_set_matrix(c, as_bt709 ? LG_MATRIX_BT709 : c->matrix);
    color_set_range(c, c->range);
    if (as_bt709 || (is_plain && c->primaries_tag == AVCOL_PRI_UNSPECIFIED))
        c->primaries_tag = AVCOL_PRI_BT709;
    if (as_bt709 || (is_plain && c->transfer_tag == AVCOL_TRC_UNSPECIFIED))
        c->transfer_tag = AVCOL_TRC_BT709;
}

static frame_spec specify_frames(encoder *e, enum AVPixelFormat format)
{
    const output_plan *plan = e->plan;
    const AVFrame *first = plan->clip->first;
    const video_color *in = &plan->input;
    frame_spec spec = {e->codec.is_hardware ? hardware_layout(format) : format,
                       first->width,
                       first->height,
                       plan->clip->fields,
                       plan->clip->aspect,
                       .shape = reshaping_for(&e->codec, plan),
                       .coded_format = format};
    reshaping_output_size(&spec.shape, &spec.width, &spec.height);
    if (spec.shape.deinterlaces)
        spec.fields = AV_FIELD_PROGRESSIVE;
    if (spec.shape.transposes && spec.aspect.num)
        spec.aspect = av_inv_q(spec.aspect);
    if (spec.shape.squares_pixels)
        spec.aspect = (AVRational){1, 1};
    spec.flattens = e->losses & LOSES_ALPHA;

    const lg_matrix assumed = lg_matrix_for_size(spec.width, spec.height);
    const color_limits only = limits_of(e->codec.id, plan->container, assumed);
    video_color c = color_for_output(plan->settings, &plan->look, in, first, format);
    if (spec.shape.scaled_width || plan->settings->plays_anywhere)
        state_every_tag(&c, plan->settings->plays_anywhere);
    /* Readers go by the size where there is no tag. */
    if (c.matrix && c.matrix_tag == AVCOL_SPC_UNSPECIFIED && c.matrix != assumed)
        c.matrix = assumed;
    e->matrix_was_forced = c.matrix && only.matrix && c.matrix != only.matrix;
    e->range_was_forced =
        c.matrix && !keep_camera_codes(e, &c) && only.range && c.range != only.range;
    if (e->matrix_was_forced)
        color_set_matrix(&c, only.matrix);
    if (e->range_was_forced)
        color_set_range(&c, only.range);
    const bool unconverted =
        color_spaces_equal(&c.space, &in->space) && color_spaces_equal(&c.space, &plan->look.input);
    spec.color = c;
    spec.keeps_space = !plan->look.retagged || unconverted;
    return spec;
}

static void describe_stream(const encoder *e, AVCodecParameters *p)
{
    const clip_info *clip = e->plan->clip;
    const frame_spec *spec = &e->plan->frames;
    const enum AVFieldOrder stated = clip->video->codecpar->field_order;
    p->codec_type = AVMEDIA_TYPE_VIDEO;
    p->codec_id = e->codec.id;
    p->width = spec->width;
    p->height = spec->height;
    p->format = spec->format;
    p->sample_aspect_ratio = spec->aspect;
    p->color_space = spec->color.matrix_tag;
    p->color_range = spec->color.range_tag;
    p->color_primaries = spec->color.primaries_tag;
    p->color_trc = spec->color.transfer_tag;
    p->chroma_location = spec->color.chroma_location;
    p->field_order = spec->fields != AV_FIELD_PROGRESSIVE && stated > AV_FIELD_PROGRESSIVE
                         ? stated
                         : spec->fields;
}

static bool refuse_format(const encoder_info *codec, const output_plan *plan, lg_error *why)
{
    const char *asked = plan->settings->pixel_format;
    char taken[600] = "";
    for (const enum AVPixelFormat *f = codec->formats; f && *f != AV_PIX_FMT_NONE; f++)
        av_strlcatf(taken, sizeof taken, " %s", av_get_pix_fmt_name(*f));
    if (!asked)
        return fail(why, "%s has no pixel format for colour at %dx%d", codec->name,
                    plan->clip->first->width, plan->clip->first->height);
    return fail(why, "%s cannot store --pix-fmt %s; it takes%s", *taken ? codec->name : "y4m",
                asked, *taken ? taken : " planar Y'CbCr");
}

static bool open_once(encoder *e, const encoder_info *codec, output_plan *plan, lg_error *why)
{
    *e = (encoder){plan, *codec, .packet = av_packet_alloc()};
    const enum AVPixelFormat format = choose_pixel_format(codec, plan, &e->losses);
    if (format == AV_PIX_FMT_NONE)
        return refuse_format(codec, plan, why);
    plan->frames = specify_frames(e, format);
    if (frame_is_too_large(plan->frames.width, plan->frames.height))
        return fail(why, "it would be %dx%d; the limit for video is %d a side, and %d megapixels",
                    plan->frames.width, plan->frames.height, LARGEST_SIDE, MOST_MEGAPIXELS);

    avcodec_parameters_free(&plan->video.parameters);
    plan->video = (coded_stream){.parameters = avcodec_parameters_alloc()};
    frame_clock_init(&e->clock, plan, codec, &plan->video);
    if (!e->packet || !plan->video.parameters)
        return fail(why, "out of memory");
    describe_stream(e, plan->video.parameters);
    return codec->ops->open(&e->state, codec, plan, &plan->video, why);
}

/* Asks less of hardware that has refused plan->frames: first no fields, and then a plainer format,
 * with fields again. False if nothing is left. */
static bool ask_less(encoder_info *asked, const encoder_info *codec, const output_plan *plan)
{
    const bool had_fields = plan->frames.fields != AV_FIELD_PROGRESSIVE;
    asked->lacks_fields = had_fields || codec->lacks_fields;
    while (!had_fields && *asked->formats++ != plan->frames.coded_format) {
    }
    return choose_pixel_format(asked, plan, &(int){0}) != AV_PIX_FMT_NONE;
}

bool encoder_open(encoder *e, const encoder_info *codec, output_plan *plan, lg_error *why)
{
    plan->video.exceeds_hardware = false;
    for (encoder_info asked = *codec; !open_once(e, &asked, plan, why); encoder_close(e)) {
        if (!plan->video.exceeds_hardware || !ask_less(&asked, codec, plan))
            return false;
        report_detail(plan->job->run->reporter, "asking for less: %s", why->message);
    }
    return true;
}

bool encoder_restart(encoder *e)
{
    job *j = e->plan->job;
    lg_error why;
    coded_stream stream = e->plan->video;
    stream.parameters = avcodec_parameters_alloc();
    if (!stream.parameters)
        return job_fail_memory(j);
    describe_stream(e, stream.parameters);
    e->codec.ops->close(e->state);
    e->state = NULL;
    frame_clock_restart_codec(&e->clock);
    const bool ok = e->codec.ops->open(&e->state, &e->codec, e->plan, &stream, &why);
    avcodec_parameters_free(&stream.parameters);
    return ok || job_fail(j, "%s: %s", job_output_name(j), why.message);
}

void encoder_close(encoder *e)
{
    if (e->state)
        e->codec.ops->close(e->state);
    e->state = NULL;
    av_packet_free(&e->packet);
    frame_free(&e->previous);
}
