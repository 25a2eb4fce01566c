/* The choices that come before grading: the device, and the output's format. */
#include "photo/grader.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "photo/codec/strip.h"
#include "photo/metadata/exif.h"

void gpu_workload_add(gpu_workload *w, const photo_format *input, const photo_format *output,
                      double bytes)
{
    if (input && input->gpu_library && (!output || output == input) &&
        (!w->format || w->format == input))
        *w = (gpu_workload){input, w->bytes + bytes};
}

static bool open_transcoder(photo_grader *g, const photo_format *format, lg_error *why)
{
    if (!format->transcoder)
        return fail(why, "lutgrade was built without %s", format->gpu_library);
    g->transcoder_state = format->transcoder->open(g->run, why);
    g->transcoded = g->transcoder_state ? format : NULL;
    return g->transcoded != NULL;
}

static void close_transcoder(photo_grader *g)
{
    if (g->transcoded)
        g->transcoded->transcoder->close(g->transcoder_state);
    g->transcoded = NULL;
}

static bool start_gpu(photo_grader *g, const photo_format *format, lg_error *why)
{
    run *r = g->run;
    if (format && format->transcoder)
        format->transcoder->before_cuda_starts();
    if (!run_gpu(r, why))
        return false;
    if (format && !open_transcoder(g, format, why)) {
        report_note(r->reporter, "%ss go through %s, since %s is not available: %s", format->name,
                    format->cpu_library, format->gpu_library, why->message);
        if (r->settings.device.kind == DEVICE_AUTO) /* the transcoder was the only gain */
            return false;
    }
    if (!renderer_pool_open(&g->renderers, r, why)) {
        close_transcoder(g);
        return false;
    }
    if (g->transcoded)
        run_keep_freed_memory(r);
    run_describe_device(r, LG_DEVICE_CUDA, g->gpu_name);
    return true;
}

static bool choose_device(photo_grader *g, gpu_workload w, lg_error *error)
{
    const transcoder *t = w.format ? w.format->transcoder : NULL;
    const double saved = t ? w.bytes * (t->cpu_cost / g->run->settings.threads - t->gpu_cost) : 0;
    if (!run_wants_gpu(g->run, saved, 1))
        return true;
    lg_error why;
    g->uses_gpu = start_gpu(g, w.format, &why);
    return g->uses_gpu || run_fall_back_to_cpu(g->run, &why, error);
}

photo_grader *photo_grader_open(run *r, const photo_settings *settings, gpu_workload workload,
                                clip_grader *grade_clip, lg_error *error)
{
    photo_grader *g = malloc(sizeof *g);
    if (g)
        *g = (photo_grader){r, settings, .grade_clip = grade_clip};
    if (g ? choose_device(g, workload, error) : fail(error, "out of memory"))
        return g;
    free(g);
    return NULL;
}

void photo_grader_close(photo_grader *g)
{
    if (g && g->uses_gpu) {
        close_transcoder(g); /* first, since its encoders use the renderers' streams */
        renderer_pool_close(&g->renderers);
    }
    free(g);
}

int photo_grader_concurrency(const photo_grader *g)
{
    const int threads = g->run->settings.threads;
    const int wanted = g->transcoded ? g->transcoded->transcoder->concurrency : 0;
    return wanted > threads ? wanted : threads;
}

bool photo_output_format(const photo_settings *settings, const char *output,
                         const photo_format **format, lg_error *error)
{
    const char *slash = strrchr(output, '/');
    const photo_format *named = photo_format_of_name(output);
    *format = named ? named : settings->format;
    if (is_stream(output))
        return fail(error, "-o - is a video stream; name a file for a photo");
    if (!*format && strchr(slash ? slash : output, '.'))
        return fail(error, "%s: the extension picks the format of a photo; use %s", output,
                    list_photo_formats(LIST_EXTENSIONS, 0).text);
    if (settings->format && settings->format != *format)
        return fail(error, "--format %s contradicts the name %s", settings->format->extensions[0],
                    output);
    return format_is_built(*format, error);
}

decode_options decoding_for(span file, const photo_format *output, const photo_settings *settings,
                            run *r)
{
    const bool keeps_format = !output || output == photo_format_of_bytes(file);
    return (decode_options){.keep_planes =
                                (keeps_format || format_stores(output, STORES_JPEG_PLANES)) &&
                                !settings->sampling,
                            .keeps_layout = keeps_format && !scale_is_given(&settings->scale),
                            .run = r};
}

bool prepare_output(still *s, const resolved_look *look, const photo_format *output,
                    const photo_settings *settings, lg_error *error)
{
    const lg_color_space_info space = color_space_info(&look->output);
    if (color_space_is_scene(&look->output) && !color_space_is_linear(&look->output) &&
        space.name && !color_spaces_equal(&look->output, &look->input) &&
        !(output ? output : s->format)->is_plate)
        note_loss(&s->lost, "no profile can say that it is %s; read it with --in-space %s",
                  space.name, space.name);
    still_strip(s, settings->strip);
    if (settings->drops_attachments)
        still_drop_attachments(s);
    /* A gain map leads from SDR to HDR, or the other way, and is as true of a graded picture. */
    if (s->metadata.has_gain_map && look->output.formula.kind != s->picture.space.formula.kind) {
        note_loss(&s->lost, "its gain map does not hold for a picture in %s, and is dropped",
                  color_space_label(&look->output).text);
        still_strip(s, STRIP_GAIN_MAP);
    }
    if (output && !still_set_format(s, output, error))
        return false;
    s->storage.quality = settings->quality;
    if (s->format->apply_settings)
        s->format->apply_settings(&s->storage, settings);
    return true;
}

/* Release 0.1.0 lost these, so its outputs of such photos are out of date. The header alone must
 * give the same answer as the whole file; there, CMYK has four channels. */
static void add_to_recipe(job *j, const still *s, const photo_format *output)
{
    if (has_alpha(&s->picture.format) && s->storage.model != MODEL_CMYK && !s->format->is_plate &&
        !s->storage.alpha_is_data && !format_stores(output, STORES_ALPHA))
        hash_text(&j->look_additions, "white ground");
    if (output == s->format && s->extra_channels)
        hash_text(&j->look_additions, "extra channels");
    if (output == s->format && metadata_has_attachment(&s->metadata, ATTACHED_CLIP))
        hash_text(&j->look_additions, "motion clip");
    if (s->metadata.has_gain_map && format_stores(output, STORES_MAPS))
        hash_text(&j->look_additions, "gain map");
}

void describe_output_to_look(look_input *input, const look_settings *settings,
                             const photo_format *source, const photo_format *output,
                             const lg_format *stored)
{
    /* A JPEG can be HDR by its profile, but none is made so, since few readers would know. */
    const bool holds_hdr = format_stores(output, STORES_HDR_TAGS) ||
                           (output == source && color_space_is_hdr(&input->space));
    /* A DPX states next to nothing, so whoever names its space will tell its reader too. */
    const bool is_as_asked = output == source || look_names_output_space(settings);
    input->output = format_stores(output, STORES_LINEAR_LIGHT) ? OUTPUT_LINEAR
                    : output->is_plate ? (is_as_asked ? OUTPUT_ANY_SPACE : OUTPUT_PLAIN_SDR)
                    : holds_hdr        ? OUTPUT_ANY_SPACE
                                       : OUTPUT_ANY_SDR;
    input->needs_curve |= input->is_plate && input->is_float && !is_float(stored);
}

bool resolve_for_still(job *j, const still *s, const photo_format *output, resolved_look *look)
{
    const picture *p = &s->picture;
    output = output ? output : s->format;
    const lg_format stored = storable_pixels(output, &p->format);
    j->width = p->image.width;
    j->height = p->image.height;
    snprintf(j->source.codec, sizeof j->source.codec, "%s", s->format->name);
    exif_camera(span_of(&s->metadata.exif), j->source.camera, sizeof j->source.camera);
    look_input input = {MEDIUM_PHOTO, .space = p->space, .is_float = is_float(&p->format),
                        .is_plate = s->format->is_plate,
                        .needs_curve = sample_bytes(&stored) < sample_bytes(&p->format) &&
                                       stored.sample == LG_SAMPLE_U8};
    describe_output_to_look(&input, j->look->settings, s->format, output, &stored);
    if (!job_resolve_look(j, input, look))
        return false;
    add_to_recipe(j, s, output);
    return true;
}
