/* What `lutgrade info` says about a photo. It is decoded in full, so that damage shows. */

#include "base/file.h"
#include "color/icc.h"
#include "photo/grader.h"
#include "photo/metadata/exif.h"

static void add_depth(cJSON *to, const lg_format *format, int depth)
{
    cJSON_AddNumberToObject(to, "depth", depth);
    if (is_float(format))
        cJSON_AddTrueToObject(to, "float");
    json_add_text(to, "alpha",
                  !has_alpha(format)      ? "none"
                  : format->premultiplied ? "premultiplied"
                                          : "straight");
}

static void add_source(cJSON *info, const still *s)
{
    static const char *const models[] = {[MODEL_RGB] = "RGB",
                                         [MODEL_GREY] = "grey",
                                         [MODEL_PALETTE] = "palette",
                                         [MODEL_CMYK] = "CMYK",
                                         [MODEL_LAB] = "Lab"};
    cJSON *photo = cJSON_AddObjectToObject(info, "photo"),
          *pixels = cJSON_AddObjectToObject(info, "picture");
    json_add_text(photo, "format", s->format->name);
    json_add_text(photo, "coding", s->storage.coding);
    if (s->format->describe)
        s->format->describe(&s->storage, photo);
    cJSON_AddNumberToObject(pixels, "width", s->picture.image.width);
    cJSON_AddNumberToObject(pixels, "height", s->picture.image.height);
    cJSON_AddNumberToObject(pixels, "orientation", s->picture.orientation);
    json_add_text(pixels, "colour", models[s->storage.model]);
    add_depth(pixels, &s->picture.format, s->storage.depth);
}

static void add_space(cJSON *info, const still *s, const resolved_look *look)
{
    cJSON *space = cJSON_AddObjectToObject(info, "read_as");
    json_add_text(space, "space",
                  color_space_is_hdr(&s->picture.space) ? "PQ or HLG"
                                                        : icc_name(s->picture.space.icc).text);
    cJSON_AddBoolToObject(space, "embedded_profile", s->metadata.icc.size > 0);
    cJSON_AddBoolToObject(space, "wide_gamut", color_space_info(&s->picture.space).wide_gamut);
    json_add_text(space, "graded_in",
                  color_space_is_set(&look->graded_in) ? color_space_label(&look->graded_in).text
                                                       : "its own space");
}

static void add_metadata(cJSON *info, const metadata *m)
{
    const struct {
        const char *name;
        size_t size;
    } kinds[] = {
        {"EXIF", m->exif.size},
        {"thumbnail", exif_thumbnail(span_of(&m->exif)).size},
        {"XMP", m->xmp.size},
        {"IPTC", resources_iptc(span_of(&m->resources)).size},
        {"ICC", m->icc.size},
        {"text", m->texts.size},
        {"gain map", m->has_gain_map},
        {"depth map or mattes", m->has_native_maps || metadata_has_attachment(m, ATTACHED_MAP)},
        {"motion clip", metadata_has_attachment(m, ATTACHED_CLIP)},
    };
    cJSON *list = cJSON_AddArrayToObject(info, "metadata");
    for (int i = 0; list && i < COUNT(kinds); i++)
        if (kinds[i].size)
            cJSON_AddItemToArray(list, json_text(kinds[i].name));
}

static void add_output(cJSON *info, const still *s)
{
    const lg_format format = storable_pixels(s->format, &s->picture.format);
    cJSON *out = cJSON_AddObjectToObject(info, "output");
    json_add_text(out, "format", s->format->name);
    add_depth(out, &format,
              s->format->stored_depth ? s->format->stored_depth(&format, s->storage.depth)
                                      : 8 * sample_bytes(&format));
    if (s->format->describe)
        s->format->describe(&s->storage, out);
}

static bool describe(cJSON *info, job *j, still *s, const photo_format *output,
                     const photo_settings *settings, lg_error *error)
{
    resolved_look look;
    bool ok = resolve_for_still(j, s, output, &look);
    if (ok) {
        json_add_text(info, "file", j->input);
        json_add_text(info, "type", "photo");
        add_source(info, s);
        add_space(info, s, &look);
        add_metadata(info, &s->metadata);
        ok = prepare_output(s, &look, output, settings, error);
    }
    if (ok)
        add_output(info, s);
    for (int i = 0; ok && i < s->lost.count; i++)
        job_warn(j, "%s", s->lost.messages[i]);
    resolved_look_free(&look);
    return ok;
}

cJSON *photo_describe(job *j, const photo_settings *settings)
{
    const photo_format *output = settings->format;
    lg_error error = {0};
    if (j->output.name && !photo_output_format(settings, j->output.name, &output, &error)) {
        job_set_error(j, "%s", error.message);
        return NULL;
    }
    buffer file = {0};
    still s = {0};
    cJSON *info = cJSON_CreateObject();
    const bool loaded =
        info ? load_file(j->input, SIZE_MAX, &file, &error) : fail(&error, "out of memory");
    const decode_options how = decoding_for(span_of(&file), output, settings, j->run);
    if (!loaded || !photo_decode(&s, span_of(&file), how, &error) ||
        !describe(info, j, &s, output, settings, &error)) {
        job_set_error(j, "%s: %s", j->input, error.message);
        cJSON_Delete(info);
        info = NULL;
    }
    still_free(&s);
    buffer_free(&file);
    return info;
}
