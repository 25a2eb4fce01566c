/* What `lutgrade info` says about a photo. It is decoded in full, so that damage shows. */
#include <string.h>

#include "base/file.h"
#include "photo/exif.h"
#include "photo/photo_grader.h"
#include "photo/profile.h"

static void add_jpeg_settings(cJSON *to, const storage *how)
{
    const int *across = how->jpeg.across, *down = how->jpeg.down;
    const int columns = across[0] ? 4 * across[1] / across[0] : 4;
    char sampling[40];
    snprintf(sampling, sizeof sampling, "4:%d:%d", columns, down[0] > down[1] ? 0 : columns);
    cJSON_AddNumberToObject(to, "quality", estimate_jpeg_quality(how));
    if (how->model != MODEL_GREY)
        json_add_text(to, "sampling", sampling);
}

static void add_depth(cJSON *to, const lg_format *format, int depth)
{
    cJSON_AddNumberToObject(to, "depth", depth);
    if (format->sample == LG_SAMPLE_F16 || format->sample == LG_SAMPLE_F32)
        cJSON_AddTrueToObject(to, "float");
    json_add_text(to, "alpha",
                  !has_alpha(format)      ? "none"
                  : format->premultiplied ? "premultiplied"
                                          : "straight");
}

static void add_source(cJSON *facts, const still *s)
{
    static const char *const models[] = {[MODEL_RGB] = "RGB",
                                         [MODEL_GREY] = "grey",
                                         [MODEL_PALETTE] = "palette",
                                         [MODEL_CMYK] = "CMYK"};
    cJSON *photo = cJSON_AddObjectToObject(facts, "photo"),
          *pixels = cJSON_AddObjectToObject(facts, "picture");
    json_add_text(photo, "format", picture_type_name(s->type));
    json_add_text(photo, "coding", s->storage.coding);
    if (s->type == PICTURE_JPEG)
        add_jpeg_settings(photo, &s->storage);
    cJSON_AddNumberToObject(pixels, "width", s->picture.image.width);
    cJSON_AddNumberToObject(pixels, "height", s->picture.image.height);
    cJSON_AddNumberToObject(pixels, "orientation", s->picture.orientation);
    json_add_text(pixels, "colour", models[s->storage.model]);
    add_depth(pixels, &s->picture.format, s->storage.depth);
}

static void add_space(cJSON *facts, const still *s, span icc, const resolved_look *look)
{
    const icc_info profile = icc_describe(icc);
    cJSON *space = cJSON_AddObjectToObject(facts, "read_as");
    json_add_text(space, "space", has_hdr_transfer(s) ? "PQ or HLG" : profile.name);
    cJSON_AddBoolToObject(space, "embedded_profile", s->metadata.icc.size > 0);
    cJSON_AddBoolToObject(space, "wide_gamut", profile.wide);
    json_add_text(space, "graded_in", look->converts ? look->settings->lut_space : "its own space");
}

static void add_metadata(cJSON *facts, const metadata *m)
{
    const struct {
        const char *name;
        size_t size;
    } kinds[] = {
        {"EXIF", m->exif.size}, {"thumbnail", exif_thumbnail(span_of(&m->exif)).size},
        {"XMP", m->xmp.size},   {"IPTC", resources_iptc(span_of(&m->resources)).size},
        {"ICC", m->icc.size},   {"text", m->texts.size},
    };
    cJSON *list = cJSON_AddArrayToObject(facts, "metadata");
    for (int i = 0; list && i < COUNT(kinds); i++)
        if (kinds[i].size)
            cJSON_AddItemToArray(list, json_text(kinds[i].name));
}

static void add_output(cJSON *facts, const still *s)
{
    const lg_format format = storable_format(s->type, &s->picture.format);
    cJSON *out = cJSON_AddObjectToObject(facts, "output");
    json_add_text(out, "format", picture_type_name(s->type));
    add_depth(out, &format, 8 * sample_bytes(&format));
    if (s->type == PICTURE_JPEG)
        add_jpeg_settings(out, &s->storage);
}

static cJSON *describe(job *t, const photo_settings *settings, still *s, picture_type type)
{
    buffer profile = profile_of(s);
    const color_space space = color_space_of(s, span_of(&profile));
    resolved_look how;
    lg_error error;
    cJSON *facts = NULL;
    if (look_resolve(t->look, MEDIUM_PHOTO, &space, &how, &error)) {
        facts = cJSON_CreateObject();
        json_add_text(facts, "file", t->input);
        json_add_text(facts, "type", "photo");
        add_source(facts, s);
        add_space(facts, s, span_of(&profile), &how);
        add_metadata(facts, &s->metadata);
        still_retarget(s, type ? type : s->type, settings);
        add_output(facts, s);
        for (int i = 0; i < s->lost.count; i++)
            job_warn(t, "%s", s->lost.messages[i]);
    } else {
        job_set_error(t, "%s: %s", t->input, error.message);
    }
    resolved_look_free(&how);
    buffer_free(&profile);
    return facts;
}

cJSON *photo_describe(job *t, const photo_settings *settings)
{
    picture_type type = settings->format;
    lg_error error;
    buffer file = {0};
    still s = {0};
    cJSON *facts = NULL;
    if (t->output.name && !photo_output_type(settings, t->output.name, &type, &error))
        job_set_error(t, "%s", error.message);
    else if (!load_file(t->input, SIZE_MAX, &file, &error) ||
             !still_decode(&s, span_of(&file), (reading){.keeps_planes = true}, &error))
        job_set_error(t, "%s: %s", t->input, error.message);
    else if (!(facts = describe(t, settings, &s, type)))
        (void)job_fail_memory(t); /* unless it has failed already */
    still_free(&s);
    buffer_free(&file);

    return facts;
}
