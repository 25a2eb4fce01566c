#include "lut/content.h"

#include <string.h>

#include "base/hash.h"
#include "lut/model.h"

typedef struct named_reporter {
    const char *name;
    const reporter *to;
} named_reporter;

static void warn_with_name(void *opaque, const char *message)
{
    const named_reporter *r = opaque;
    report_warning(r->to, "%s: %s", r->name, message);
}

static bool apply_modifiers(step_content *content, const step_settings *step, const char *name,
                            const reporter *warnings, lg_error *error)
{
    if (lg_look_set_strength(content->look, 0, (float)step->strength, error) != LG_OK)
        return false;
    if (!step->invert)
        return true;
    const lg_read_options how = {sizeof how, warn_with_name,
                                 .opaque = &(named_reporter){name, warnings}};
    lg_look *inverse;
    lg_error why;
    if (lg_look_invert(content->look, &how, &inverse, &why) != LG_OK)
        return fail(error, "%s --invert: %s", name, why.message);
    lg_look_destroy(content->look);
    content->look = inverse;
    /* A look that states one display space stays in it. */
    if (color_space_is_set(&content->gives) || color_space_is_scene(&content->takes)) {
        const color_space took = content->takes;
        content->takes = content->gives;
        content->gives = took;
    }
    return true;
}

static bool load_model_step(const char *name, look_digest *digest, lg_look **step,
                            lg_look_notes *notes, lg_error *error)
{
    lg_model *model;
    lg_model_info info = {.struct_size = sizeof info};
    const bool ok = load_model(name, digest, &model, error) &&
                    lg_model_describe(model, &info, error) == LG_OK &&
                    lg_look_create(step, error) == LG_OK &&
                    lg_look_add_model(*step, model, 1, error) == LG_OK;
    lg_model_destroy(model);
    if (ok && is_builtin_model(name))
        return lg_builtin_notes(name, notes, error) == LG_OK;
    memcpy(notes->input_space, info.input_space, sizeof info.input_space);
    memcpy(notes->output_space, info.output_space, sizeof info.output_space);
    return ok;
}

bool content_from_file(step_content *content, const step_settings *step, const char *name,
                       const lut_loader *loader, lg_error *error)
{
    *content = (step_content){0};
    lg_look_notes notes = {.struct_size = sizeof notes};
    const bool wants_model = step->kind == STEP_MODEL;
    if (wants_model ? !load_model_step(name, loader->digest, &content->look, &notes, error)
                    : !names_model(name) && !load_lut(name, loader, &content->look, &notes, error))
        return false;
    if (!wants_model && (names_model(name) || lg_look_has_model(content->look)))
        return fail(error, "%s is a model, not a LUT; use --model", name);
    if (!content->look)
        return true;
    if (loader->trilinear && lg_look_lut(content->look, 0) &&
        lg_look_set_interpolation(content->look, 0, LG_INTERPOLATION_TRILINEAR, error) != LG_OK)
        return false;

    const bool is_builtin = wants_model ? is_builtin_model(name) : is_builtin_look(name);
    content->source = notes.kind == LG_FILE_CDL       ? CONTENT_CDL
                      : !is_builtin                   ? CONTENT_FILE
                      : strcmp(name, "identity") == 0 ? CONTENT_IDENTITY
                                                      : CONTENT_BUILTIN;
    content->takes = color_space_named(notes.input_space, SPACE_OF_STEP, NULL);
    content->gives = color_space_named(notes.output_space, SPACE_OF_STEP, NULL);
    return apply_modifiers(content, step, name, loader->warnings, error);
}

bool content_from_cdl(step_content *content, const step_settings *step, const lg_cdl *cdl,
                      uint64_t *hash, const reporter *warnings, lg_error *error)
{
    *content = (step_content){.source = CONTENT_CDL};
    hash_bytes(hash, cdl, sizeof *cdl);
    return lg_look_create(&content->look, error) == LG_OK &&
           lg_look_add_cdl(content->look, cdl, step->clamp, 1, error) == LG_OK &&
           apply_modifiers(content, step, step->text, warnings, error);
}

bool load_cdl_list(const char *path, const reporter *warnings, lg_cdl_list **list, lg_error *error)
{
    const lg_read_options how = read_options(warnings, 0);
    buffer file = {0};
    *list = NULL;
    const bool ok = load_step_file(path, LG_MAX_CDL_BYTES, NULL, &file, error) &&
                    lg_cdl_list_read_memory(file.data, file.size, path, &how, list, error) == LG_OK;
    buffer_free(&file);
    return ok;
}

bool content_from_cdl_file(step_content *content, const step_settings *step, const char *path,
                           const lut_loader *loader, lg_error *error)
{
    *content = (step_content){0};
    lg_cdl_list *list;
    lg_cdl_entry only = {.struct_size = sizeof only};
    const bool ok =
        load_cdl_list(path, loader->warnings, &list, error) &&
        (lg_cdl_list_count(list) == 1 ||
         fail(error, "%s holds several corrections, not one", path)) &&
        lg_cdl_list_get(list, 0, &only, error) == LG_OK &&
        content_from_cdl(content, step, &only.cdl, &loader->digest->chain, loader->warnings, error);
    lg_cdl_list_destroy(list);
    return ok;
}
