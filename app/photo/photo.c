/* One photo, from file to file. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "photo/attachments.h"
#include "photo/codec/color.h"
#include "photo/codec/resize.h"
#include "photo/grader.h"
#include "photo/jpeg/previews.h"

typedef struct photo_task {
    job *job;
    photo_grader *grader;
    const photo_format *output_format; /* NULL for the source's */
    renderer *renderer;                /* NULL if the photo stands alone */
    struct stat status;
    double reserved; /* bytes of the run's memory budget */
    buffer source, result;
    still still;
    resolved_look look;
    lg_error error;
} photo_task;

static bool decode(photo_task *p, bool header_only)
{
    const span file = span_of(&p->source);
    decode_options how = decoding_for(file, p->output_format, p->grader->settings, p->job->run);
    how.header_only = header_only;
    still_free(&p->still);
    return photo_decode(&p->still, file, how, &p->error);
}

static bool load_header(photo_task *p)
{
    return load_file(p->job->input, SIZE_MAX, &p->source, &p->error) && decode(p, true);
}

/* The file, its pixels, two copies of the result, a progressive JPEG's coefficients, and what the
 * hungrier of the two codecs takes. A JPEG with the source's own quantizers is about as large as
 * the source. */
static double memory_needed(const photo_task *p)
{
    const still *s = &p->still;
    const photo_format *output = p->output_format ? p->output_format : s->format;
    const lg_format *format = &s->picture.format;
    const int width = s->picture.image.width, height = s->picture.image.height,
              quality = p->grader->settings->quality;
    const double file = (double)p->source.size;
    const double decoded = (double)lay_out_image(&(lg_image){0}, format, width, height, NULL) +
                           (double)width * height * s->extra_channels * sample_bytes(format);
    const bool like_source = is_planar(format) && !quality && output == s->format &&
                             format_stores(output, STORES_JPEG_PLANES);
    const double encoding = output->encoding_bytes ? output->encoding_bytes(output, s, quality) : 0;
    return file + decoded + (like_source ? 3 * file : 2 * decoded) +
           (s->storage.progressive ? 6.0 * width * height : 0) +
           fmax(fmax(s->storage.working_bytes, encoding),
                resizing_bytes(s, &p->grader->settings->scale));
}

/* Only the header tells how much memory a photo needs. If that much is not free, the file is
 * dropped and read again later, so that waiting photos hold no memory. */
static bool load_within_budget(photo_task *p)
{
    budget *memory = &p->job->run->memory;
    if (stat(p->job->input, &p->status) != 0)
        return fail(&p->error, "%s", strerror(errno));
    budget_reserve(memory, p->reserved = (double)p->status.st_size);
    if (!load_header(p))
        return false;
    const double held = p->reserved;
    p->reserved = memory_needed(p);
    if (budget_try_growing(memory, held, p->reserved))
        return true;
    still_free(&p->still);
    buffer_free(&p->source);
    budget_release(memory, held);
    budget_reserve(memory, p->reserved);
    return load_header(p);
}

/* Resolves the look, and makes everything but the pixels ready for the encoder. */
static bool prepare(photo_task *p)
{
    resolved_look_free(&p->look);
    if (!resolve_for_still(p->job, &p->still, p->output_format, &p->look) ||
        !prepare_output(&p->still, &p->look, p->output_format, p->grader->settings, &p->error))
        return false;
    grade_previews(&p->still, p->job->run, &p->look);
    return grade_attachments(p->job, &p->still, &p->look, p->grader->settings->strip,
                             p->grader->grade_clip);
}

static void tag_output(photo_task *p, const photo_format *source_format, bool is_neutral)
{
    state_color_space(&p->still, &p->look.output,
                      p->look.retagged                   ? DESCRIPTION_REPLACED
                      : p->still.format != source_format ? DESCRIPTION_MOVED
                                                         : DESCRIPTION_KEPT,
                      is_neutral);
}

/* False leaves the photo to transcode_on_host, which reports any error. */
static bool transcode_on_gpu(photo_task *p)
{
    photo_grader *g = p->grader;
    job *j = p->job;
    const photo_format *format = p->still.format;
    if (format != g->transcoded || p->renderer || scale_is_given(&g->settings->scale) ||
        !format->transcoder->accepts(&p->still) || !prepare(p))
        return false;
    tag_output(p, format, false);
    lg_error why;
    if (!format->transcoder->transcode(g->transcoder_state, &g->renderers, &p->look, &p->still,
                                       span_of(&p->source), &p->result, &why)) {
        report_detail(j->run->reporter, "%s: using %s: %s", j->input, format->cpu_library,
                      why.message);
        return false;
    }
    snprintf(j->device, sizeof j->device, "%.270s with %.20s", g->gpu_name, format->gpu_library);
    return !p->result.failed && !metadata_ran_out_of_memory(&p->still.metadata);
}

/* Copying decoded pixels to the GPU costs more than it saves, so only --device cuda does it. */
static bool render_pixels(photo_task *p, const picture *in, picture *out)
{
    job *j = p->job;
    if (p->renderer) {
        run_describe_device(j->run, p->renderer->device, j->device);
        return render(p->renderer, &p->look, in, out, &p->error);
    }
    if (j->run->settings.device.kind != DEVICE_CUDA) {
        run_describe_device(j->run, LG_DEVICE_CPU, j->device);
        return render_once(j->run, &p->look, in, out, &p->error);
    }
    snprintf(j->device, sizeof j->device, "%s", p->grader->gpu_name);
    renderer_pool *pool = &p->grader->renderers;
    const int index = renderer_pool_take(pool);
    const bool ok = render(&pool->renderers[index], &p->look, in, out, &p->error);
    renderer_pool_release(pool, index);
    return ok;
}

static bool grade_into(photo_task *p, const lg_format *format)
{
    picture *source = &p->still.picture, graded;
    if (formats_match(format, &source->format))
        return render_pixels(p, source, source);
    if (!picture_create(&graded, format, source->image.width, source->image.height, &p->error))
        return false;
    const bool ok = render_pixels(p, source, &graded);
    picture_free(source);
    *source = graded;
    return ok;
}

static bool grade_pixels(photo_task *p)
{
    const lg_format rgba = rgb_format(LG_SAMPLE_U8, true);
    still *s = &p->still;
    lg_format format = storable_pixels(s->format, &s->picture.format);
    format.premultiplied |= has_alpha(&format) && !s->storage.alpha_is_data &&
                            format_stores(s->format, STORES_LINEAR_LIGHT);
    if (s->storage.alpha_is_data && !format_stores(s->format, STORES_DATA_CHANNEL))
        format.layout = LG_LAYOUT_RGB;
    else if (!has_alpha(&format) && !picture_is_opaque(&s->picture))
        return grade_into(p, &rgba) && still_flatten(s, &p->error);
    return grade_into(p, &format);
}

/* A model that keeps grey neutral still sums each channel's terms in another order. */
static bool stays_grey(const photo_task *p)
{
    const picture *graded = &p->still.picture;
    return p->still.storage.model == MODEL_GREY &&
           (lg_look_has_model(p->look.steps) ? picture_is_nearly_neutral(graded)
                                             : picture_is_neutral(graded));
}

static bool transcode_on_host(photo_task *p)
{
    buffer_free(&p->result);
    if (p->job->failed || !decode(p, false))
        return false;
    const photo_format *source_format = p->still.format;
    if (!prepare(p) || !grade_pixels(p) ||
        !still_resize(&p->still, &p->grader->settings->scale, p->job->run, &p->error))
        return false;
    buffer_free(&p->source);
    tag_output(p, source_format, stays_grey(p));
    return still_encode(&p->still, &p->result, &p->error);
}

static bool write_output(photo_task *p, const temp_output *out)
{
    job *j = p->job;
    if (!load_within_budget(p) || !(transcode_on_gpu(p) || transcode_on_host(p)))
        return job_fail(j, "%s: %s", j->input, p->error.message);
    if (!save_bytes(out->descriptor, span_of(&p->result), &p->error))
        return job_fail(j, "%s: %s", j->output.name, p->error.message);
    job_keep_date(j, out);
    for (int i = 0; i < p->still.lost.count; i++)
        job_warn(j, "%s", p->still.lost.messages[i]);
    j->frames = 1;
    j->width = p->still.picture.image.width;
    j->height = p->still.picture.image.height;
    return true;
}

static void release(photo_task *p)
{
    resolved_look_free(&p->look);
    still_free(&p->still);
    buffer_free(&p->source);
    buffer_free(&p->result);
    budget_release(&p->job->run->memory, p->reserved);
}

bool photo_grade_with(photo_grader *g, job *j, const photo_format *format, renderer *r)
{
    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    photo_task p = {j, g, format, .renderer = r};
    write_output(&p, &out);
    release(&p);
    return job_finish_output(j, &out);
}

bool photo_grade(photo_grader *g, job *j, const photo_format *format)
{
    return photo_grade_with(g, j, format, NULL);
}

void photo_preroll(photo_grader *g, job *j, const photo_format *format, renderer *r)
{
    photo_task p = {j, g, format, .renderer = r};
    if (load_within_budget(&p) && decode(&p, false) &&
        resolve_for_still(j, &p.still, format, &p.look) &&
        prepare_output(&p.still, &p.look, format, g->settings, &p.error))
        grade_pixels(&p);
    release(&p);
}

bool photo_probe(job *j, const photo_settings *settings, const photo_format *format)
{
    photo_task p = {
        .job = j, .grader = &(photo_grader){.settings = settings}, .output_format = format};
    const bool ok = load_within_budget(&p) ? resolve_for_still(j, &p.still, format, &p.look)
                                           : job_fail(j, "%s: %s", j->input, p.error.message);
    release(&p);
    return ok;
}
