#include "video/grader.h"

#include <string.h>

#include "system/bands.h"
#include "system/gpu.h"
#include "video/log.h"

/* Rough costs of one pixel on one core, in seconds, for --device auto. */
#define GRADE_VECTOR 2e-9
#define GRADE_PLAIN 17e-9
#define MODEL_STEPS 4 /* a model costs as much as this many LUTs */
#define DECODE 4e-9
#define STAGE_FOR_CARD 0.4e-9

static double seconds_saved_by_cuda(const source *s)
{
    const options *o = s->task->options;
    const lg_cpu_level level = o->cpu_level ? o->cpu_level : lg_cpu_best_level();
    double grading = 0;
    for (int i = 0; i < o->look.count; i++)
        grading += (level == LG_CPU_C ? GRADE_PLAIN : GRADE_VECTOR) *
                   (o->look.steps[i].is_model ? MODEL_STEPS : 1);
    const double saved = source_suits_nvdec(s) ? (grading + DECODE) / s->task->threads
                                               : grading / s->task->threads - STAGE_FOR_CARD;
    return saved * source_guess_pixels(s);
}

bool grader_wants_card(const source *s)
{
    return gpu_is_wanted(s->task->options, seconds_saved_by_cuda(s));
}

bool grader_do_without_card(task *t, const lg_error *why)
{
    if (t->options->device.kind == DEVICE_CUDA)
        return task_fail(t, "--device cuda: %s", why->message);
    report_detail("using the CPU: %s", why->message);
    return true;
}

/* NVDEC puts 10 and 12 bits at the top of formats that FFmpeg calls 16-bit. */
static lg_format input_format(const grader *g, const AVFrame *frame, const colour *c)
{
    lg_format format = colour_format(c, pixels_format(frame), frame);
    const int depth = pixels_depth(g->source->first->format);
    if (frame->hw_frames_ctx && format.depth == 16 && depth > 8) {
        format.depth = depth;
        format.shift = 16 - depth;
    }
    return format;
}

static void drop_plan(grader *g)
{
    lg_predictor_destroy(g->predictor);
    lg_plan_destroy(g->plan);
    g->predictor = NULL;
    g->plan = NULL;
}

static bool make_plan(grader *g, const lg_format *in, const AVFrame *frame, lg_error *error)
{
    const lg_format out =
        colour_format(&g->spec->colour, pixels_nearest_direct(g->spec->format), frame);
    const lg_plan_options how =
        options_for_plan(g->task->options, g->card ? LG_DEVICE_CUDA : LG_DEVICE_CPU);
    drop_plan(g);
    g->planned = *in;
    return lg_plan_create(g->task->look, in, &out, &how, &g->plan, error) == LG_OK &&
           lg_predictor_create(g->plan, &g->predictor, error) == LG_OK;
}

/* A frame that nothing else holds is graded where it lies, which halves the traffic. Like a new
 * one, the result has no side data yet. */
static AVFrame *take_output(grader *g, const AVFrame *in, enum AVPixelFormat format)
{
    if (in->format != format || !av_frame_is_writable((AVFrame *)in))
        return frame_pool_take(&g->pool, format, in->width, in->height);
    AVFrame *out = av_frame_clone(in);
    while (out && out->nb_side_data)
        av_frame_remove_side_data(out, out->side_data[0]->type);
    return out;
}

static AVFrame *grade_on_cpu(grader *g, const AVFrame *in, enum AVPixelFormat format,
                             lg_error *error)
{
    AVFrame *out = take_output(g, in, format);
    if (!out) {
        set_error(error, "out of memory");
        return NULL;
    }
    const lg_image from = pixels_image(in), to = pixels_image(out);
    if (lg_predictor_update(g->predictor, &from, NULL, error) != LG_OK ||
        !grade_in_bands(g->crew, g->plan, g->predictor, &from, &to, error))
        av_frame_free(&out);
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
static AVFrame *grade(grader *g, const AVFrame *in, const colour *c, lg_error *error)
{
    const lg_format format = input_format(g, in, c);
    const size_t compared = offsetof(lg_format, interlaced) + sizeof format.interlaced;
    if ((!g->plan || memcmp(&format, &g->planned, compared) != 0) &&
        !make_plan(g, &format, in, error))
        return NULL;
    const enum AVPixelFormat direct = pixels_nearest_direct(g->spec->format);
    return g->card ? card_grade(g->card, g->plan, g->predictor, in, direct, error)
                   : grade_on_cpu(g, in, direct, error);
}

static AVFrame *process(grader *g, const AVFrame *in, const colour *c, lg_error *error)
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
        task_warn(
            g->task,
            "the picture changes in mid-clip to %dx%d %s; those frames were converted to %dx%d %s",
            frame->width, frame->height, av_get_pix_fmt_name(now), g->spec->width, g->spec->height,
            av_get_pix_fmt_name(g->spec->format));
}

AVFrame *grader_run(grader *g, const AVFrame *in)
{
    colour c;
    lg_error error;
    if (!colour_of_frame(g->task, in, &c))
        return NULL;
    /* Untagged footage does not change its matrix by changing its size. */
    if (c.matrix && c.space_tag == AVCOL_SPC_UNSPECIFIED && g->spec->source_colour.matrix)
        c.matrix = g->spec->source_colour.matrix;
    report_change(g, in);
    AVFrame *out = process(g, in, &c, &error);
    if (!out)
        task_set_error(g->task, "%s: %s", task_input_name(g->task), error.message);
    else if (av_frame_copy_props(out, in) < 0 && !task_fail_memory(g->task))
        av_frame_free(&out);
    return out;
}

/* Grading the first frame proves the card, while there is still time to do without it. */
static bool try_card(grader *g, lg_error *error)
{
    AVFrame *trial = process(g, g->source->held, &g->spec->source_colour, error);
    const bool works = trial != NULL;
    av_frame_free(&trial);
    lg_predictor_reset(g->predictor);
    if (!works) {
        drop_plan(g);
        g->card = NULL;
    }
    return works;
}

bool grader_open(grader *g, const source *s, const picture_spec *spec, card *c)
{
    task *t = s->task;
    *g = (grader){.task = t, .source = s, .spec = spec, .card = c};
    lg_error error;
    if (c && !try_card(g, &error) && !grader_do_without_card(t, &error))
        return false;
    describe_device(t->options, g->card ? LG_DEVICE_CUDA : LG_DEVICE_CPU, t->threads, t->device,
                    sizeof t->device);
    if (!g->card)
        g->crew = crew_create(t->threads);
    return g->card || g->crew || task_fail_memory(t);
}

void grader_close(grader *g)
{
    converter_close(&g->before);
    converter_close(&g->after);
    frame_pool_close(&g->pool);
    drop_plan(g);
    crew_destroy(g->crew);
}
