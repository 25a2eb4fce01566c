#include "photo/from_clip.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "photo/codec/color.h"
#include "photo/codec/resize.h"
#include "photo/grader.h"

/* As deep as the clip, and as is usual for a plate. Alpha stays, to be flattened if need be. */
static lg_format graded_pixels(const photo_format *format, const frame_view *frame,
                               bool needs_depth)
{
    const bool is_linear = format_stores(format, STORES_LINEAR_LIGHT),
               is_deep = frame->depth > 8 || format->is_plate || needs_depth,
               alpha = has_alpha(&frame->picture.format);
    const lg_format wanted = rgb_format(is_linear ? LG_SAMPLE_F16
                                        : is_deep ? LG_SAMPLE_U16
                                                  : LG_SAMPLE_U8,
                                        alpha);
    lg_format pixels = rgb_format(storable_pixels(format, &wanted).sample, alpha);
    pixels.premultiplied = alpha && is_linear;
    return pixels;
}

bool frame_grader_start(frame_grader *g, const frame_view *frame)
{
    job *j = g->clip;
    if (g->look.settings)
        return !j->failed;
    const lg_format stored = graded_pixels(g->format, frame, false);
    look_input input = frame->input;
    input.becomes_photo = true;
    input.needs_curve = stored.sample == LG_SAMPLE_U8 && frame->depth > 8;
    describe_output_to_look(&input, j->look->settings, NULL, g->format, &stored);
    /* As with photos, copying decoded pixels to the GPU costs more than it saves. */
    const lg_device device =
        j->run->settings.device.kind == DEVICE_CUDA ? LG_DEVICE_CUDA : LG_DEVICE_CPU;
    lg_error error;
    if (!job_resolve_look(j, input, &g->look))
        return false;
    if (!renderer_open(&g->renderer, j->run, device, &error))
        return job_fail(j, "--device cuda: %s", error.message);
    run_describe_device(j->run, device, j->device);
    return true;
}

void frame_grader_close(frame_grader *g)
{
    renderer_close(&g->renderer);
    resolved_look_free(&g->look);
}

still *frame_grader_grade(frame_grader *g, const frame_view *frame)
{
    if (!frame_grader_start(g, frame))
        return NULL;
    const lg_image *size = &frame->picture.image;
    const lg_format pixels = graded_pixels(
        g->format, frame, g->look.retagged && g->look.output.formula.kind != LG_COLOR_SDR);
    still *s = calloc(1, sizeof *s);
    lg_error error;
    if (!(s ? still_set_format(s, g->format, &error) : fail(&error, "out of memory")) ||
        !picture_create(&s->picture, &pixels, size->width, size->height, &error) ||
        !render(&g->renderer, &g->look, &frame->picture, &s->picture, &error)) {
        job_set_error(g->clip, "%s: %s", job_input_name(g->clip), error.message);
        graded_frame_free(s);
        return NULL;
    }
    s->run = g->clip->run;
    s->picture.orientation = frame->picture.orientation;
    s->storage.depth = pixels.sample == LG_SAMPLE_U8 ? 8 : frame->depth > 10 ? frame->depth : 10;
    s->metadata.pixel_aspect =
        is_on_its_side(s->picture.orientation) ? 1 / frame->aspect : frame->aspect;
    s->metadata.timecode = frame->timecode;
    return s;
}

/* Only a plate can say that its pixels are not square. They are stretched, and never squeezed. */
static bool fit_size(still *s, const scale_settings *scale, lg_error *error)
{
    const lg_image *image = &s->picture.image;
    shown_size size = {image->width, image->height, .aspect = s->metadata.pixel_aspect};
    if (!s->format->is_plate)
        size = (shown_size){(int)fmin(round(size.width * fmax(size.aspect, 1)), INT_MAX),
                            (int)fmin(round(size.height / fmin(size.aspect, 1)), INT_MAX),
                            .aspect = 1};
    scale_size(scale, 1, &size);
    return (size.width == image->width && size.height == image->height) ||
           still_resize_to(s, size.width, size.height, s->run, error);
}

static bool encode(const frame_grader *g, still *s, buffer *file, lg_error *error)
{
    if (!picture_turn_upright(&s->picture, error) ||
        (has_alpha(&s->picture.format) && !format_stores(s->format, STORES_ALPHA) &&
         !still_flatten(s, error)) ||
        !fit_size(s, &g->settings->scale, error) ||
        !prepare_output(s, &g->look, NULL, g->settings, error))
        return false;
    const color_space *space = &g->look.output;
    s->picture.space = *space;
    state_color_space(
        s, space, space->icc.size && !g->look.retagged ? DESCRIPTION_MOVED : DESCRIPTION_REPLACED,
        false);
    return still_encode(s, file, error);
}

bool graded_frame_write(const frame_grader *g, still *graded, job *j)
{
    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    buffer file = {0};
    lg_error error;
    if (!encode(g, graded, &file, &error) || !save_bytes(out.descriptor, span_of(&file), &error))
        job_set_error(j, "%s: %s", j->output.name, error.message);
    buffer_free(&file);
    for (int i = 0; i < graded->lost.count; i++)
        job_warn(j, "%s", graded->lost.messages[i]);
    job_keep_date(j, &out);
    j->frames = 1;
    j->width = graded->picture.image.width;
    j->height = graded->picture.image.height;
    return job_finish_output(j, &out);
}

void graded_frame_free(still *graded)
{
    if (graded)
        still_free(graded);
    free(graded);
}
