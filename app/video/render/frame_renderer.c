#include "video/render/frame_renderer.h"

#include <math.h>

void frame_renderer_init(frame_renderer *f, const output_plan *plan, renderer *r,
                         bool may_stay_on_gpu)
{
    *f =
        (frame_renderer){plan,
                         r,
                         .host_pool = {r->gpu, .memory = GPU_PINNED_MEMORY},
                         .gpu_pool = {may_stay_on_gpu ? r->gpu : NULL, .memory = GPU_DEVICE_MEMORY},
                         .unscaled_pool = {r->gpu, .memory = GPU_DEVICE_MEMORY},
                         .scaled_pool = {r->gpu, .memory = GPU_DEVICE_MEMORY}};
}

void frame_renderer_close(frame_renderer *f)
{
    reshaper_close(&f->reshaper);
    converter_close(&f->before);
    converter_close(&f->after);
    converter_close(&f->fitter);
    burner_close(&f->burner);
    frame_pool_close(&f->unscaled_pool);
    frame_pool_close(&f->scaled_pool);
    frame_pool_close(&f->scaled_host_pool);
    frame_pool_close(&f->host_pool);
    frame_pool_close(&f->gpu_pool);
}

static picture input_picture(const clip_info *clip, const clip_frame *frame, const video_color *c)
{
    picture p = frame_picture(frame, c);
    /* NVDEC puts 10 and 12 bits at the top of formats that FFmpeg calls 16-bit. */
    const int depth = pixels_depth(clip->first->format);
    if (frame->device == LG_DEVICE_CUDA && p.format.depth == 16 && depth > 8) {
        p.format.depth = depth;
        p.format.shift = 16 - depth;
    }
    return p;
}

/* Colour that is multiplied by its alpha is the picture as it looks on black. */
static picture output_picture(const output_plan *plan, const clip_frame *frame)
{
    picture p = frame_picture(frame, &plan->frames.color);
    p.format.premultiplied |= plan->frames.flattens && has_alpha(&p.format);
    /* NVENC reads the top 10 bits of 16, and would cut the rest off without rounding. */
    if (pixels_depth(plan->frames.format) == 16 && pixels_depth(plan->frames.coded_format) == 10) {
        p.format.depth = 10;
        p.format.shift = 6;
    }
    return p;
}

/* The format that the look writes, from which the encoder's can be made. */
static enum AVPixelFormat graded_format(const frame_spec *spec)
{
    const enum AVPixelFormat direct = pixels_nearest_direct(spec->format);
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(direct);
    const bool alpha = spec->flattens || pixels_have_alpha(direct);
    const bool turns_chroma = spec->shape.transposes && d->log2_chroma_w != d->log2_chroma_h;
    if (alpha == pixels_have_alpha(direct) && !turns_chroma)
        return direct;
    if (pixels_are_rgb(direct))
        return pixels_depth(direct) > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    return pixels_planar(turns_chroma ? 0 : d->log2_chroma_w, d->log2_chroma_h, alpha,
                         pixels_depth(direct));
}

/* Where a frame of another shape goes within the output's, so that it is not squashed. */
static lg_window place_of(const output_plan *plan, const AVFrame *frame)
{
    const frame_spec *spec = &plan->frames;
    const AVRational own = frame->sample_aspect_ratio,
                     first = plan->clip->first->sample_aspect_ratio;
    lg_window place = {0, 0, spec->width, spec->height};
    if (frame->width == spec->width && frame->height == spec->height)
        return place;
    const double stretch =
        own.num && first.num && !spec->shape.transposes ? av_q2d(own) / av_q2d(first) : 1;
    const double wider = stretch * frame->width / frame->height * spec->height / spec->width;
    if (wider > 1.02)
        place.height = FFMAX((int)lround(spec->height / wider / 2) * 2, 1);
    else if (wider < 0.98)
        place.width = FFMAX((int)lround(spec->width * wider / 2) * 2, 1);
    place.x = (spec->width - place.width) / 8 * 4;
    place.y = (spec->height - place.height) / 8 * 4;
    return place;
}

static bool convert(const frame_spec *spec, converter *c, clip_frame *frame,
                    enum AVPixelFormat format, lg_window place, lg_error *error)
{
    const AVFrame *av = frame->av;
    return (av->format == format && av->width == spec->width && av->height == spec->height) ||
           converter_fit(
               c, frame,
               &(frame_layout){format, spec->width, spec->height, place, spec->color.range}, error);
}

/* Takes a frame in a direct format, and replaces it with one of the same size in `format`. */
static bool apply_look(frame_renderer *f, clip_frame *frame, const video_color *c,
                       enum AVPixelFormat format, frame_pool *pool, lg_error *error)
{
    const output_plan *plan = f->plan;
    AVFrame *in = frame->av;
    const picture from = input_picture(plan->clip, frame, c);
    /* Grading in place halves the CPU's memory traffic. */
    if (!f->renderer->gpu && in->format == format && av_frame_is_writable(in)) {
        picture to = output_picture(plan, frame);
        return render(f->renderer, &plan->look, &from, &to, error);
    }

    clip_frame out = frame_pool_take(pool, format, in->width, in->height);
    bool ok = (out.av && av_frame_copy_props(out.av, in) >= 0) || fail(error, "out of memory");
    if (ok) {
        picture to = output_picture(plan, &out);
        ok = render(f->renderer, &plan->look, &from, &to, error);
    }
    if (ok && out.ready) /* the GPU may still be reading it */
        out.input = frame_move(frame).av;
    frame_free(frame);
    *frame = out;
    return ok;
}

/* Between the host's memory and the GPU's, to where `pool` is. */
static bool transfer(frame_renderer *f, clip_frame *frame, frame_pool *pool, lg_error *error)
{
    const video_color *c = &f->plan->frames.color;
    clip_frame out = frame_pool_take_like(pool, frame->av, frame->av->width, frame->av->height);
    bool ok = out.av || fail(error, "out of memory");
    if (ok) {
        const picture from = frame_picture(frame, c), to = frame_picture(&out, c);
        ok = LG_HAVE_CUDA && renderer_copy(f->renderer, &from, &to, error);
    }
    out.ready = NULL;
    frame_free(frame);
    *frame = out;
    return ok;
}

/* On the GPU the unscaled frame may go back to its pool at once, since only this stream uses it. */
static bool scale(frame_renderer *f, clip_frame *frame, lg_error *error)
{
    const frame_spec *spec = &f->plan->frames;
    frame_pool *pool = frame->device == LG_DEVICE_CUDA ? &f->scaled_pool : &f->scaled_host_pool;
    clip_frame out = frame_pool_take_like(pool, frame->av, spec->width, spec->height);
    bool ok = out.av || fail(error, "out of memory");
    if (ok) {
        const picture from = output_picture(f->plan, frame), to = output_picture(f->plan, &out);
        ok = render_scaled(f->renderer, &from, &to,
                           spec->color.chroma_location != AVCHROMA_LOC_CENTER, error);
    }
    frame_free(frame);
    *frame = out;
    return ok;
}

static bool burn(frame_renderer *f, const clip_frame *frame, lg_error *error)
{
    const picture onto = output_picture(f->plan, frame);
    return burn_in(&f->burner, f->plan, f->renderer, &onto, frame->av->pts, error);
}

/* Where the look writes. Reshaping, libswscale and the scaling of alpha all need the host. */
static frame_pool *pool_for_look(frame_renderer *f, bool has_usual_size, enum AVPixelFormat direct)
{
    const frame_spec *spec = &f->plan->frames;
    if (!has_usual_size || direct != spec->format || spec->shape.deinterlaces ||
        reshaping_moves_pixels(&spec->shape))
        return &f->host_pool;
    if (spec->shape.scaled_width)
        return pixels_have_alpha(direct) ? &f->host_pool : &f->unscaled_pool;
    return f->gpu_pool.gpu ? &f->gpu_pool : &f->host_pool;
}

static bool process(frame_renderer *f, clip_frame *frame, const video_color *c, lg_error *error)
{
    const output_plan *plan = f->plan;
    const frame_spec *spec = &plan->frames;
    const enum AVPixelFormat direct = graded_format(spec);
    const bool has_usual_size = frame->av->width == plan->clip->first->width &&
                                frame->av->height == plan->clip->first->height;
    if (!converter_make_direct(&f->before, frame, error) ||
        !apply_look(f, frame, c, direct, pool_for_look(f, has_usual_size, direct), error) ||
        !reshape(&f->reshaper, &spec->shape, frame, error) ||
        !(has_usual_size && spec->shape.scaled_width
              ? scale(f, frame, error)
              : convert(spec, &f->fitter, frame, direct, place_of(plan, frame->av), error)) ||
        (plan->settings->burn && !burn(f, frame, error)) ||
        !convert(spec, &f->after, frame, spec->format, (lg_window){0, 0, spec->width, spec->height},
                 error))
        return false;
    /* An encoder on the GPU gets all of its frames there, and any other gets none. */
    const bool is_on_gpu = frame->device == LG_DEVICE_CUDA;
    return is_on_gpu == (f->gpu_pool.gpu != NULL) ||
           transfer(f, frame, is_on_gpu ? &f->host_pool : &f->gpu_pool, error);
}

bool frame_renderer_test(frame_renderer *f, const clip_frame *frame, lg_error *error)
{
    clip_frame copy = frame_share(frame);
    const bool works = (copy.av || fail(error, "out of memory")) &&
                       process(f, &copy, &f->plan->input, error) && frame_wait(&copy, error);
    frame_free(&copy);
    renderer_reset(f->renderer);
    reshaper_close(&f->reshaper);
    return works;
}

static void warn_of_change(const output_plan *plan, const AVFrame *frame, lg_device device)
{
    const AVFrame *first = plan->clip->first;
    const enum AVPixelFormat now = pixels_format(frame), was = pixels_format(first);
    /* NVDEC stores the same samples in other formats. */
    const bool reformatted = device == LG_DEVICE_CUDA
                                 ? pixels_loss(was, now) || pixels_loss(now, was) & LOSES_CHROMA ||
                                       (pixels_depth(now) > 8) != (pixels_depth(was) > 8)
                                 : now != was;
    if (reformatted || frame->width != first->width || frame->height != first->height)
        job_warn(
            plan->job,
            "the picture changes in mid-clip to %dx%d %s; those frames were fitted into %dx%d %s",
            frame->width, frame->height, av_get_pix_fmt_name(now), plan->frames.width,
            plan->frames.height, av_get_pix_fmt_name(plan->frames.format));
}

bool frame_renderer_run(frame_renderer *f, clip_frame *frame)
{
    const output_plan *plan = f->plan;
    video_color c = color_of_frame(plan->settings, frame->av);
    if (!color_check(plan->job, &c, frame->av))
        return false;
    /* An untagged clip keeps the matrix that was assumed for it, even if its size changes. */
    if (c.matrix && c.matrix_tag == AVCOL_SPC_UNSPECIFIED && plan->clip->color.matrix)
        c.matrix = plan->clip->color.matrix;
    if (plan->reads_full_range)
        color_set_range(&c, LG_RANGE_FULL);
    c.space = plan->input.space;
    warn_of_change(plan, frame->av, frame->device);
    lg_error error;
    return process(f, frame, &c, &error) ||
           job_fail(plan->job, "%s: %s", job_input_name(plan->job), error.message);
}
