#include "video/grader.h"

#include <string.h>

#include "video/log.h"

/* Rough costs of one pixel on one core, in seconds, for --device auto. */
#define GRADE_VECTOR 2e-9
#define GRADE_PLAIN 17e-9
#define MODEL_STEPS 4 /* a model costs as much as this many LUTs */
#define DECODE 4e-9
#define STAGE_FOR_GPU 0.4e-9

static double seconds_saved_by_cuda(const source *s)
{
    const step_list *list = &s->job->look->settings->list;
    const lg_cpu_level level = s->job->run->settings.cpu_level;
    double grading = 0;
    for (int i = 0; i < list->count; i++)
        grading += (level == LG_CPU_C ? GRADE_PLAIN : GRADE_VECTOR) *
                   (list->steps[i].is_model ? MODEL_STEPS : 1);
    const double saved = source_suits_nvdec(s) ? (grading + DECODE) / s->threads
                                               : grading / s->threads - STAGE_FOR_GPU;
    return saved * source_guess_pixels(s);
}

bool grader_wants_gpu(const source *s)
{
    return run_wants_gpu(s->job->run, seconds_saved_by_cuda(s));
}

bool grader_do_without_gpu(job *t, const lg_error *why)
{
    lg_error error;
    return run_fall_back_to_cpu(t->run, why, &error) || job_fail(t, "%s", error.message);
}

/* NVDEC puts 10 and 12 bits at the top of formats that FFmpeg calls 16-bit. */
static lg_format input_format(const grader *g, const AVFrame *frame, const color *c)
{
    lg_format format = color_format(c, pixels_format(frame), frame);
    const int depth = pixels_depth(g->source->first->format);
    if (frame->hw_frames_ctx && format.depth == 16 && depth > 8) {
        format.depth = depth;
        format.shift = 16 - depth;
    }
    return format;
}

/* A frame that nothing else holds is graded where it lies, which halves the traffic. Like a new
 * one, the result has no side data yet. */
static AVFrame *take_output(grader *g, const AVFrame *in, enum AVPixelFormat format)
{
    if (g->renderer->gpu || in->format != format || !av_frame_is_writable((AVFrame *)in))
        return frame_pool_take(&g->pool, format, in->width, in->height);
    AVFrame *out = av_frame_clone(in);
    while (out && out->nb_side_data)
        av_frame_remove_side_data(out, out->side_data[0]->type);
    return out;
}

static AVFrame *convert(converter *c, const AVFrame *in, enum AVPixelFormat format, int width,
                        int height, lg_error *error)
{
    AVFrame *out = NULL;
    log_clear();
    const int code = converter_run(c, in, format, width, height, &out);
    if (code < 0)
        set_error(error, "cannot convert %s to %s: %s", av_get_pix_fmt_name(in->format),
                  av_get_pix_fmt_name(format), log_reason(code));
    return out;
}

/* Takes a frame in a direct format. */
static AVFrame *grade(grader *g, const AVFrame *in, const color *c, lg_error *error)
{
    const enum AVPixelFormat direct = pixels_nearest_direct(g->spec->format);
    AVFrame *out = take_output(g, in, direct);
    if (!out) {
        set_error(error, "out of memory");
        return NULL;
    }
    const picture from = {input_format(g, in, c), pixels_image(in),
                          .device = in->hw_frames_ctx ? LG_DEVICE_CUDA : LG_DEVICE_CPU};
    picture to = {color_format(&g->spec->color, direct, in), .image = pixels_image(out)};
    if (!render(g->renderer, &g->source->look, &from, &to, error))
        av_frame_free(&out);
    return out;
}

static AVFrame *process(grader *g, const AVFrame *in, const color *c, lg_error *error)
{
    const picture_spec *spec = g->spec;
    const enum AVPixelFormat stored = pixels_format(in);
    AVFrame *repacked = NULL;
    if (!pixels_are_direct(stored)) {
        repacked =
            convert(&g->before, in, pixels_nearest_direct(stored), in->width, in->height, error);
        if (!repacked)
            return NULL;
    }
    AVFrame *out = grade(g, repacked ? repacked : in, c, error);
    av_frame_free(&repacked);
    if (out &&
        (out->format != spec->format || out->width != spec->width || out->height != spec->height)) {
        AVFrame *fitted = convert(&g->after, out, spec->format, spec->width, spec->height, error);
        av_frame_free(&out);
        out = fitted;
    }
    return out;
}

static void report_change(const grader *g, const AVFrame *frame)
{
    const AVFrame *first = g->source->first;
    const enum AVPixelFormat now = pixels_format(frame), was = pixels_format(first);
    /* NVDEC stores the same samples in other formats. */
    const bool reformatted = frame->hw_frames_ctx
                                 ? pixels_loss(was, now) || pixels_loss(now, was) & LOSES_CHROMA ||
                                       (pixels_depth(now) > 8) != (pixels_depth(was) > 8)
                                 : now != was;
    if (reformatted || frame->width != first->width || frame->height != first->height)
        job_warn(
            g->job,
            "the picture changes in mid-clip to %dx%d %s; those frames were converted to %dx%d %s",
            frame->width, frame->height, av_get_pix_fmt_name(now), g->spec->width, g->spec->height,
            av_get_pix_fmt_name(g->spec->format));
}

AVFrame *grader_run(grader *g, const AVFrame *in)
{
    color c;
    lg_error error;
    if (!color_of_frame(g->job, g->source->input.settings, in, &c))
        return NULL;
    /* Untagged footage does not change its matrix by changing its size. */
    if (c.matrix && c.space_tag == AVCOL_SPC_UNSPECIFIED && g->spec->source_color.matrix)
        c.matrix = g->spec->source_color.matrix;
    report_change(g, in);
    AVFrame *out = process(g, in, &c, &error);
    if (!out)
        job_set_error(g->job, "%s: %s", job_input_name(g->job), error.message);
    else if (av_frame_copy_props(out, in) < 0 && !job_fail_memory(g->job))
        av_frame_free(&out);
    return out;
}

/* Grading the first frame proves the card, while there is still time to do without it. */
static bool try_gpu(grader *g, lg_error *error)
{
    AVFrame *trial = process(g, g->source->held, &g->spec->source_color, error);
    const bool works = trial != NULL;
    av_frame_free(&trial);
    renderer_reset(g->renderer);
    return works;
}

bool grader_open(grader *g, const source *s, const picture_spec *spec, renderer *on_gpu)
{
    job *t = s->job;
    *g = (grader){.job = t,
                  .source = s,
                  .spec = spec,
                  .renderer = on_gpu,
                  .pool.pinned_by = on_gpu ? on_gpu->gpu : NULL};
    lg_error error;
    if (!on_gpu || !try_gpu(g, &error)) {
        if (on_gpu && !grader_do_without_gpu(t, &error))
            return false;
        frame_pool_close(&g->pool);
        g->pool.pinned_by = NULL;
        renderer_open(g->renderer = &g->cpu, t->run, LG_DEVICE_CPU, &error);
    }
    run_describe_device(t->run, g->renderer->device, t->device);
    return true;
}

void grader_close(grader *g)
{
    converter_close(&g->before);
    converter_close(&g->after);
    frame_pool_close(&g->pool);
    renderer_close(&g->cpu);
}
