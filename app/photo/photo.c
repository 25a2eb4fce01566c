/* One photo, from file to file. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "photo/photo_grader.h"
#include "photo/profile.h"
#include "photo/segments.h"

typedef struct photo_job {
    job *job;
    photo_grader *grader;
    picture_type source_type, type;
    struct stat facts;
    double reserved; /* bytes of the memory cap */
    buffer source, profile, result;
    still still;
    resolved_look look;
    lg_error error;
} photo_job;

static bool decode(photo_job *j, bool header_only)
{
    const bool keeps_planes =
        (!j->type || j->type == PICTURE_JPEG) && !j->grader->settings->sampling;
    still_free(&j->still);
    return still_decode(&j->still, span_of(&j->source), (reading){header_only, keeps_planes, 0},
                        &j->error);
}

static bool load(photo_job *j)
{
    return load_file(j->job->input, SIZE_MAX, &j->source, &j->error) && decode(j, true);
}

/* The file, its pixels before and after, the result twice over, and a progressive JPEG's
 * coefficients. */
static double memory_needed(const photo_job *j)
{
    const picture *p = &j->still.picture;
    const double file = (double)j->source.size, pixels = (double)p->image.width * p->image.height;
    lg_image unused;
    const double decoded =
        (double)lay_out_image(&unused, &p->format, p->image.width, p->image.height, NULL);
    const bool follows_source = is_planar(&p->format) && !j->grader->settings->quality;
    return file + decoded + (follows_source ? 3 * file : 2 * decoded) +
           (j->still.storage.progressive ? 6 * pixels : 0);
}

/* What a photo needs shows only in its header. One that has to wait for more lets go of its file
 * first, so that waiting photos hold nothing. */
static bool load_within_cap(photo_job *j)
{
    budget *memory = &j->job->run->memory;
    if (stat(j->job->input, &j->facts) != 0)
        return fail(&j->error, "%s", strerror(errno));
    budget_reserve(memory, j->reserved = (double)j->facts.st_size);
    if (!load(j))
        return false;
    const double held = j->reserved;
    j->reserved = memory_needed(j);
    if (budget_try_growing(memory, held, j->reserved))
        return true;
    still_free(&j->still);
    buffer_free(&j->source);
    budget_release(memory, held);
    budget_reserve(memory, j->reserved);
    return load(j);
}

static void note_wide_gamut(photo_job *j)
{
    if (j->job->look->settings->lut_space || j->grader->noted_wide_gamut)
        return;
    const icc_info profile = icc_describe(span_of(&j->profile));
    if (profile.wide && !atomic_exchange(&j->grader->noted_wide_gamut, true))
        report_note(j->job->run->reporter,
                    "%s has a wide gamut (%s); such photos are graded as stored, so add "
                    "--lut-space srgb if the look was made for sRGB",
                    j->job->input, profile.name);
}

/* Everything that comes between reading the metadata and touching the pixels. */
static bool plan(photo_job *j)
{
    buffer_replace(&j->profile, profile_of(&j->still));
    j->still.picture.space = color_space_of(&j->still, span_of(&j->profile));
    resolved_look_free(&j->look);
    if (!look_resolve(j->job->look, MEDIUM_PHOTO, &j->still.picture.space, &j->look, &j->error))
        return false;
    note_wide_gamut(j);
    j->source_type = j->still.type;
    still_retarget(&j->still, j->type ? j->type : j->source_type, j->grader->settings);
    grade_thumbnails(&j->still, j->job->run, &j->look);
    return true;
}

static bool transcode_on_gpu(photo_job *j)
{
    const still *s = &j->still;
    if (!LG_HAVE_CUDA || !j->grader->gpu || !is_planar(&s->picture.format) ||
        !s->storage.jpeg.sequential || !plan(j))
        return false;
    const span jpeg = span_part(span_of(&j->source), 0, s->storage.jpeg.size);
    buffer encoded = {0};
    lg_error why;
    const bool done =
        LG_HAVE_CUDA && gpu_photos_transcode(j->grader->gpu, &j->look, s, jpeg, &encoded, &why);
    if (done) {
        segments_write(&s->metadata, span_of(&encoded), &j->result, &j->still.lost);
        snprintf(j->job->device, sizeof j->job->device, "%.280s with nvJPEG", j->grader->gpu_name);
    } else {
        report_detail(j->job->run->reporter, "%s: using libjpeg-turbo: %s", j->job->input,
                      why.message);
    }
    buffer_free(&encoded);
    return done && !j->result.failed && !metadata_ran_out_of_memory(&s->metadata);
}

/* Pixels that the host has decoded are not worth the trip to the card, unless it was asked for. */
static bool grade(photo_job *j, const picture *in, picture *out)
{
    job *t = j->job;
    if (LG_HAVE_CUDA && t->run->settings.device.kind == DEVICE_CUDA) {
        snprintf(t->device, sizeof t->device, "%s", j->grader->gpu_name);
        return gpu_photos_render(j->grader->gpu, &j->look, in, out, &j->error);
    }
    run_describe_device(t->run, LG_DEVICE_CPU, t->device);
    return render_once(t->run, &j->look, in, out, &j->error);
}

static bool grade_pixels(photo_job *j)
{
    picture *p = &j->still.picture, graded;
    lg_format format = storable_format(j->still.type, &p->format);
    if (j->still.storage.tiff.alpha_is_unspecified && has_alpha(&p->format) &&
        j->still.type != PICTURE_TIFF) {
        format.layout = LG_LAYOUT_RGB;
        note_loss(&j->still.lost, "its extra channel is no transparency, and is dropped");
    } else if (!has_alpha(&format) && !picture_is_opaque(p))
        note_loss(&j->still.lost, "a JPEG has no transparency, so its alpha is dropped");
    if (formats_match(&format, &p->format))
        return grade(j, p, p);
    if (!picture_create(&graded, &format, p->image.width, p->image.height, &j->error))
        return false;
    const bool ok = grade(j, p, &graded);
    picture_free(p);
    *p = graded;
    return ok;
}

/* A grey profile is wrong on colour, and one format's own ways of naming a space are lost on the
 * next, so both give way to an RGB profile. */
static void settle_color(photo_job *j)
{
    still *s = &j->still;
    const bool was_grey = s->storage.model == MODEL_GREY;
    s->storage.model = was_grey && picture_is_neutral(&s->picture) ? MODEL_GREY : MODEL_RGB;
    if (s->storage.model == MODEL_RGB &&
        (s->metadata.icc.size ? was_grey : s->type != j->source_type)) {
        buffer_replace(&s->metadata.icc, j->profile);
        j->profile = (buffer){0};
    }
}

static bool transcode_on_host(photo_job *j)
{
    buffer_free(&j->result);
    if (!decode(j, false) || !plan(j) || !grade_pixels(j))
        return false;
    buffer_free(&j->source);
    settle_color(j);
    return still_encode(&j->still, &j->result, &j->error);
}

static bool produce(photo_job *j, const temp_output *out)
{
    job *t = j->job;
    if (!load_within_cap(j) || !(transcode_on_gpu(j) || transcode_on_host(j)))
        return job_fail(t, "%s: %s", t->input, j->error.message);
    if (!save_bytes(out->descriptor, span_of(&j->result), &j->error))
        return job_fail(t, "%s: %s", t->output.name, j->error.message);
    if (futimens(out->descriptor, (struct timespec[]){j->facts.st_atim, j->facts.st_mtim}) != 0)
        job_warn(t, "its date cannot be given to the output: %s", strerror(errno));
    for (int i = 0; i < j->still.lost.count; i++)
        job_warn(t, "%s", j->still.lost.messages[i]);
    t->frames = 1;
    t->width = j->still.picture.image.width;
    t->height = j->still.picture.image.height;
    return true;
}

bool photo_grade(photo_grader *g, job *t, picture_type type)
{
    temp_output out;
    if (!job_open_output(t, &out))
        return false;
    photo_job j = {.job = t, .grader = g, .type = type};
    produce(&j, &out);
    resolved_look_free(&j.look);
    still_free(&j.still);
    buffer_free(&j.source);
    buffer_free(&j.profile);
    buffer_free(&j.result);
    budget_release(&t->run->memory, j.reserved);
    return job_finish_output(t, &out);
}
