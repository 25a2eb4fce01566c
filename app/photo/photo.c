/* One photo, from file to file. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "photo/codec/color.h"
#include "photo/grader.h"
#include "photo/jpeg/thumbnail.h"
#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

typedef struct photo_task {
    job *job;
    photo_grader *grader;
    const photo_format *output_format; /* NULL for the source's */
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
    const decode_options how = {
        header_only, .keep_planes = may_keep_planes(file, p->output_format, p->grader->settings)};
    still_free(&p->still);
    return photo_decode(&p->still, file, how, &p->error);
}

static bool load_header(photo_task *p)
{
    return load_file(p->job->input, SIZE_MAX, &p->source, &p->error) && decode(p, true);
}

/* The file, its pixels, two copies of the result, and a progressive JPEG's coefficients. A result
 * with the source's own quantizers is about as large as the source. */
static double memory_needed(const photo_task *p)
{
    const lg_format *format = &p->still.picture.format;
    const int width = p->still.picture.image.width, height = p->still.picture.image.height;
    const double file = (double)p->source.size;
    const double decoded = (double)lay_out_image(&(lg_image){0}, format, width, height, NULL);
    const bool like_source = is_planar(format) && !p->grader->settings->quality;
    return file + decoded + (like_source ? 3 * file : 2 * decoded) +
           (p->still.storage.progressive ? 6.0 * width * height : 0);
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

/* Grades the EXIF thumbnail, and drops all others, which would show the ungraded picture. */
static void grade_thumbnails(photo_task *p)
{
    metadata *m = &p->still.metadata;
    xmp_erase(&m->xmp, XMP_THUMBNAIL);
    xmp_erase(&m->extended_xmp, XMP_THUMBNAIL);
    resources_drop_thumbnails(&m->resources);

    const bool wanted = format_stores(p->still.format, STORES_EXIF_THUMBNAIL) &&
                        exif_thumbnail(span_of(&m->exif)).size;
    if (wanted && grade_exif_thumbnail(&m->exif, p->job->run, &p->look))
        return;
    exif_replace_thumbnail(&m->exif, (span){0});
    if (wanted)
        note_loss(&p->still.lost, "its thumbnail could not be graded, and is dropped");
}

/* Resolves the look, and makes everything but the pixels ready for the encoder. */
static bool prepare(photo_task *p)
{
    resolved_look_free(&p->look);
    if (!resolve_for_still(p->job, &p->still, p->output_format, &p->look) ||
        !prepare_output(&p->still, p->output_format, p->grader->settings, &p->error))
        return false;
    grade_thumbnails(p);
    return true;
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
    if (format != g->transcoded || !format->transcoder->accepts(&p->still) || !prepare(p))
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

static bool grade_pixels(photo_task *p)
{
    still *s = &p->still;
    picture *source = &s->picture, graded;
    lg_format format = storable_pixels(s->format, &source->format);
    if (s->storage.alpha_is_data && has_alpha(&source->format) &&
        !format_stores(s->format, STORES_DATA_CHANNEL)) {
        format.layout = LG_LAYOUT_RGB;
        note_loss(&s->lost, "its extra channel is no transparency, and is dropped");
    } else if (!has_alpha(&format) && !picture_is_opaque(source)) {
        note_loss(&s->lost, "%s has no transparency, so its alpha is dropped", s->format->noun);
    }
    if (formats_match(&format, &source->format))
        return render_pixels(p, source, source);
    if (!picture_create(&graded, &format, source->image.width, source->image.height, &p->error))
        return false;
    const bool ok = render_pixels(p, source, &graded);
    picture_free(source);
    *source = graded;
    return ok;
}

static bool transcode_on_host(photo_task *p)
{
    buffer_free(&p->result);
    if (!decode(p, false))
        return false;
    const photo_format *source_format = p->still.format;
    if (!prepare(p) || !grade_pixels(p))
        return false;
    buffer_free(&p->source);
    tag_output(p, source_format,
               p->still.storage.model == MODEL_GREY && picture_is_neutral(&p->still.picture));
    return still_encode(&p->still, &p->result, &p->error);
}

static bool write_output(photo_task *p, const temp_output *out)
{
    job *j = p->job;
    if (!load_within_budget(p) || !(transcode_on_gpu(p) || transcode_on_host(p)))
        return job_fail(j, "%s: %s", j->input, p->error.message);
    if (!save_bytes(out->descriptor, span_of(&p->result), &p->error))
        return job_fail(j, "%s: %s", j->output.name, p->error.message);
    if (futimens(out->descriptor, (struct timespec[]){p->status.st_atim, p->status.st_mtim}) != 0)
        job_warn(j, "its date cannot be given to the output: %s", strerror(errno));
    for (int i = 0; i < p->still.lost.count; i++)
        job_warn(j, "%s", p->still.lost.messages[i]);
    j->frames = 1;
    j->width = p->still.picture.image.width;
    j->height = p->still.picture.image.height;
    return true;
}

bool photo_grade(photo_grader *g, job *j, const photo_format *format)
{
    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    photo_task p = {.job = j, .grader = g, .output_format = format};
    write_output(&p, &out);
    resolved_look_free(&p.look);
    still_free(&p.still);
    buffer_free(&p.source);
    buffer_free(&p.result);
    budget_release(&j->run->memory, p.reserved);
    return job_finish_output(j, &out);
}

bool photo_probe(job *j, const photo_settings *settings, const photo_format *format)
{
    photo_task p = {
        .job = j, .grader = &(photo_grader){.settings = settings}, .output_format = format};
    const bool ok = load_within_budget(&p) ? resolve_for_still(j, &p.still, format, &p.look)
                                           : job_fail(j, "%s: %s", j->input, p.error.message);
    resolved_look_free(&p.look);
    still_free(&p.still);
    buffer_free(&p.source);
    budget_release(&j->run->memory, p.reserved);
    return ok;
}
