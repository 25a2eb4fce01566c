/* One photo, from file to file. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "photo/profile.h"
#include "photo/segments.h"
#include "photo/studio.h"
#include "system/file.h"
#include "system/gpu.h"
#include "system/output.h"

typedef struct job {
    task *task;
    studio *studio;
    picture_type source_type, type;
    struct stat facts;
    double reserved; /* bytes of the memory cap */
    buffer source, profile, result;
    still still;
    treatment treatment;
    lg_error error;
} job;

static bool decode(job *j, bool header_only)
{
    const bool keeps_planes =
        (!j->type || j->type == PICTURE_JPEG) && !j->task->options->photo.sampling;
    still_free(&j->still);
    return still_decode(&j->still, span_of(&j->source), (reading){header_only, keeps_planes, 0},
                        &j->error);
}

static bool load(job *j)
{
    return load_file(j->task->input, SIZE_MAX, &j->source, &j->error) && decode(j, true);
}

/* The file, its pixels before and after, the result twice over, and a progressive JPEG's
 * coefficients. */
static double memory_needed(const job *j)
{
    const picture *p = &j->still.picture;
    const double file = (double)j->source.size, pixels = (double)p->image.width * p->image.height;
    lg_image unused;
    const double decoded =
        (double)lay_out_image(&unused, &p->format, p->image.width, p->image.height, NULL);
    const bool follows_source = is_planar(&p->format) && !j->task->options->photo.quality;
    return file + decoded + (follows_source ? 3 * file : 2 * decoded) +
           (j->still.storage.progressive ? 6 * pixels : 0);
}

/* What a photo needs shows only in its header. One that has to wait for more lets go of its file
 * first, so that waiting photos hold nothing. */
static bool load_within_cap(job *j)
{
    budget *memory = &j->studio->memory;
    if (stat(j->task->input, &j->facts) != 0)
        return fail(&j->error, "%s", strerror(errno));
    budget_take(memory, j->reserved = (double)j->facts.st_size);
    if (!load(j))
        return false;
    const double held = j->reserved;
    j->reserved = memory_needed(j);
    if (budget_try_growing(memory, held, j->reserved))
        return true;
    still_free(&j->still);
    buffer_free(&j->source);
    budget_give(memory, held);
    budget_take(memory, j->reserved);
    return load(j);
}

static void note_wide_gamut(job *j)
{
    if (j->task->options->photo.lut_space || j->studio->noted_wide_gamut)
        return;
    const profile_facts profile = profile_examine(span_of(&j->profile));
    if (profile.wide && !atomic_exchange(&j->studio->noted_wide_gamut, true))
        report_note("%s has a wide gamut (%s); such photos are graded as stored, so add "
                    "--lut-space srgb if the look was made for sRGB",
                    j->task->input, profile.name);
}

/* Everything that comes between reading the metadata and touching the pixels. */
static bool plan(job *j)
{
    buffer_replace(&j->profile, profile_of(&j->still));
    treatment_free(&j->treatment);
    if (!treatment_plan(&j->treatment, j->studio, &j->still, span_of(&j->profile), &j->error))
        return false;
    note_wide_gamut(j);
    j->source_type = j->still.type;
    still_retarget(&j->still, j->type ? j->type : j->source_type, &j->task->options->photo);
    grade_thumbnails(&j->still, &j->treatment);
    return true;
}

static bool transcode_on_card(job *j)
{
    const still *s = &j->still;
    if (!j->studio->card || !is_planar(&s->picture.format) || !s->storage.jpeg.sequential ||
        !plan(j))
        return false;
    const span jpeg = span_part(span_of(&j->source), 0, s->storage.jpeg.size);
    buffer encoded = {0};
    lg_error why;
    const bool done =
        accelerator_transcode(j->studio->card, &j->treatment, s, jpeg, &encoded, &why);
    if (done) {
        segments_write(&s->metadata, span_of(&encoded), &j->result, &j->still.lost);
        snprintf(j->task->device, sizeof j->task->device, "%s with nvJPEG", j->studio->card_name);
    } else {
        report_detail("%s: using libjpeg-turbo: %s", j->task->input, why.message);
    }
    buffer_free(&encoded);
    return done && !j->result.failed && !metadata_ran_out_of_memory(&s->metadata);
}

/* Pixels that the host has decoded are not worth the trip to the card, unless it was asked for. */
static bool grade(job *j, const picture *in, const picture *out)
{
    task *t = j->task;
    if (t->options->device.kind == DEVICE_CUDA) {
        snprintf(t->device, sizeof t->device, "%s", j->studio->card_name);
        return accelerator_grade(j->studio->card, &j->treatment, in, out, &j->error);
    }
    describe_device(t->options, LG_DEVICE_CPU, t->options->threads, t->device, sizeof t->device);
    return grade_on_cores(&j->treatment, in, out, t->threads, &j->error);
}

static bool grade_pixels(job *j)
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
static void settle_colour(job *j)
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

static bool transcode_on_host(job *j)
{
    buffer_free(&j->result);
    if (!decode(j, false) || !plan(j) || !grade_pixels(j))
        return false;
    buffer_free(&j->source);
    settle_colour(j);
    return still_encode(&j->still, &j->result, &j->error);
}

static bool produce(job *j, const output *out)
{
    task *t = j->task;
    if (!load_within_cap(j) || !(transcode_on_card(j) || transcode_on_host(j)))
        return task_fail(t, "%s: %s", t->input, j->error.message);
    if (!save_bytes(out->descriptor, span_of(&j->result), &j->error))
        return task_fail(t, "%s: %s", t->output, j->error.message);
    if (futimens(out->descriptor, (struct timespec[]){j->facts.st_atim, j->facts.st_mtim}) != 0)
        task_warn(t, "its date cannot be given to the output: %s", strerror(errno));
    for (int i = 0; i < j->still.lost.count; i++)
        task_warn(t, "%s", j->still.lost.messages[i]);
    t->frames = 1;
    t->width = j->still.picture.image.width;
    t->height = j->still.picture.image.height;
    return true;
}

bool photo_grade(task *t, studio *s, picture_type type)
{
    output out;
    job j = {.task = t, .studio = s, .type = type};
    if (!output_begin(&out, t->output, t->options, &j.error))
        return task_fail(t, "%s", j.error.message);
    const bool ok = produce(&j, &out);
    treatment_free(&j.treatment);
    still_free(&j.still);
    buffer_free(&j.source);
    buffer_free(&j.profile);
    buffer_free(&j.result);
    budget_give(&s->memory, j.reserved);
    if (ok)
        return task_commit(t, &out);
    output_abandon(&out);
    return false;
}
