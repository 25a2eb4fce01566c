/* Checks the caller's images and window, and hands them to a device. */
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "device/cuda.h"
#include "plan/format.h"
#include "plan/plan.h"
#include "plan/ramps.h"
#include "ramp_cache.h"

enum {
    DITHER_PERIOD = 32 /* in pixels, for subsampled chroma too */
};

static lg_status take_image(const lg_image *image, const lg_coding *coding, const char *side,
                            lg_frame *frame, lg_error *error)
{
    for (int p = 0; p < coding->plane_count; p++) {
        const lg_plane *plane = &coding->planes[p];
        const int columns = (image->width + plane->shift_x) >> plane->shift_x;
        const int rows = (image->height + plane->shift_y) >> plane->shift_y;
        const ptrdiff_t row_bytes =
            (ptrdiff_t)columns * plane->slots * LG_STORAGE_BYTES(coding->storage);
        const ptrdiff_t stride = image->strides[p];
        if (!image->planes[p])
            return lg_fail(error, LG_ERROR_ARGUMENT, "plane %d of the %s is NULL", p, side);
        if (rows > 1 && stride < row_bytes && stride > -row_bytes)
            return lg_fail(error, LG_ERROR_ARGUMENT,
                           "plane %d of the %s has a stride of %td bytes, but rows of %td", p, side,
                           stride, row_bytes);
        frame->planes[p] = image->planes[p];
        frame->strides[p] = stride;
    }
    return LG_OK;
}

static lg_status check_sizes(const lg_image *in, const lg_image *out, lg_error *error)
{
    if (in->width != out->width || in->height != out->height)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the input is %dx%d, but the output %dx%d",
                       in->width, in->height, out->width, out->height);
    if (in->width < 0 || in->height < 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "an image cannot be %dx%d", in->width, in->height);
    if (in->width > LG_MAX_IMAGE_SIDE || in->height > LG_MAX_IMAGE_SIDE)
        return lg_fail(error, LG_ERROR_LIMIT, "the image is %dx%d; the limit is %d a side",
                       in->width, in->height, LG_MAX_IMAGE_SIDE);
    return LG_OK;
}

static lg_status check_span(const char *axis, int start, int length, int size, int unit,
                            lg_error *error)
{
    if (start < 0 || length < 0 || length > size - start)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the window lies outside the image in %s", axis);
    if (length && (start % unit || (start + length < size && length % unit)))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the window splits chroma samples; its edges in %s must be multiples of %d",
                       axis, unit);
    return LG_OK;
}

static lg_status check_window(const lg_program *program, const lg_image *image, lg_window window,
                              lg_error *error)
{
    const int across = program->in.shift_x || program->out.shift_x ? 2 : 1;
    const int down = program->interlaced ? 4 : program->in.shift_y || program->out.shift_y ? 2 : 1;
    LG_TRY(check_span("x", window.x, window.width, image->width, across, error));
    return check_span("y", window.y, window.height, image->height, down, error);
}

lg_status lg_plan_take_input(const lg_plan *plan, const lg_image *image, lg_frame *frame,
                             lg_error *error)
{
    LG_TRY(check_sizes(image, image, error));
    if (image->width == 0 || image->height == 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the frame is empty");
    return take_image(image, &plan->program.in, "frame", frame, error);
}

static void place_frame(lg_job *job, lg_window frame)
{
    const float across = 1 / (float)frame.width, down = 1 / (float)frame.height;
    job->across = (lg_axis_map){across, (0.5f - (float)frame.x) * across};
    job->down = (lg_axis_map){down, (0.5f - (float)frame.y) * down};
}

static lg_status run(const lg_plan *plan, const lg_program *program, const lg_job *job,
                     void *stream, lg_error *error)
{
#if LG_HAVE_CUDA
    if (plan->device == LG_DEVICE_CUDA)
        return lg_cuda_check(lg_grade_cuda(program, job, stream), "grade the image", error);
#endif
    (void)stream, (void)error;
    if (plan->ramps && program == &plan->program && job->height >= LG_RAMPS_LEAST_HEIGHT)
        lg_grade_ramps(&plan->kernels, program, plan->ramps, job);
    else
        lg_grade_cpu(&plan->kernels, program, job);
    return LG_OK;
}

lg_status lg_plan_check_models(const lg_plan *plan, const lg_prediction *prediction,
                               const char *holder, lg_error *error)
{
    if (plan->device != prediction->device)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the plan is on another device than the %s",
                       holder);
    if (memcmp(plan->lowered.models, prediction->models, sizeof prediction->models) != 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the plan has other models than the %s", holder);
    return LG_OK;
}

static lg_status run_with_models(const lg_plan *plan, const lg_apply_options *how, lg_window frame,
                                 lg_job *job, lg_error *error)
{
    const lg_prediction *prediction =
        how->prediction ? how->prediction : (const lg_prediction *)how->predictor;
    if (!prediction || !prediction->ready)
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the look has a model, so it needs an updated predictor, or a prediction");
    LG_TRY(lg_plan_check_models(plan, prediction, how->prediction ? "prediction" : "predictor",
                                error));
    if (frame.width < 1 || frame.height < 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the frame is empty");
    place_frame(job, frame);
    lg_program program = plan->program;
    memcpy(program.models, prediction->slots, program.model_count * sizeof *program.models);
    return run(plan, &program, job, how->stream, error);
}

lg_status lg_plan_apply(const lg_plan *plan, const lg_image *in, const lg_image *out,
                        const lg_apply_options *options, lg_error *error)
{
    LG_REQUIRE(plan, error);
    LG_REQUIRE(in, error);
    LG_REQUIRE(out, error);
    const lg_program *program = &plan->program;
    lg_apply_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_apply_options", error));
    LG_TRY(check_sizes(in, out, error));
    const lg_window all = {0, 0, in->width, in->height};
    const lg_window window = how.window ? *how.window : all, frame = how.frame ? *how.frame : all;
    LG_TRY(check_window(program, in, window, error));
    if (window.width == 0 || window.height == 0)
        return LG_OK;

    lg_job job = {.left = window.x,
                  .top = window.y,
                  .right = window.x + window.width,
                  .bottom = window.y + window.height,
                  .height = in->height,
                  .dither_x = DITHER_PERIOD - frame.x % DITHER_PERIOD,
                  .dither_y = DITHER_PERIOD - frame.y % DITHER_PERIOD};
    LG_TRY(take_image(in, &program->in, "input", &job.in, error));
    LG_TRY(take_image(out, &program->out, "output", &job.out, error));
    return program->model_count ? run_with_models(plan, &how, frame, &job, error)
                                : run(plan, program, &job, how.stream, error);
}

lg_status lg_plan_apply_steps(const lg_plan *plan, const lg_prediction *prediction, int first,
                              int end, const lg_image *planes, void *stream, lg_error *error)
{
    const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_R_G_B, .sample = LG_SAMPLE_F32};
    const lg_program *whole = &plan->program;
    const int start = plan->lowered.step_starts[first];
    lg_program part = {.has_formulas = whole->has_formulas,
                       .stage_count = plan->lowered.step_starts[end] - start};
    if (part.stage_count == 0)
        return LG_OK;
    if (whole->stages)
        part.stages = whole->stages + start;
    else
        memcpy(part.inline_stages, whole->inline_stages + start,
               part.stage_count * sizeof(lg_stage));
    if (prediction)
        memcpy(part.models, prediction->slots, sizeof part.models);
    LG_TRY(lg_format_compile(&floats, &part.in, error));
    part.out = part.in;

    lg_job job = {.right = planes->width, .bottom = planes->height, .height = planes->height};
    LG_TRY(take_image(planes, &part.in, "image", &job.in, error));
    job.out = job.in;
    place_frame(&job, (lg_window){0, 0, planes->width, planes->height});
    return run(plan, &part, &job, stream, error);
}
