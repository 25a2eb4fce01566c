#include "lut/load_look.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "color/icc.h"
#include "lut/choosers.h"
#include "lut/content.h"

enum {
    LARGEST_PROFILE = 64 << 20
};

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Splits FILE#ID, if FILE exists and the whole does not. Returns the ID, or NULL. */
static const char *split_off_id(const char *text, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s", text);
    for (char *hash = exists(text) ? NULL : strchr(path, '#'); hash; hash = strchr(hash + 1, '#')) {
        *hash = '\0';
        if (is_regular_file(path))
            return text + (hash + 1 - path);
        *hash = '#';
    }
    return NULL;
}

static bool load_corrections(loaded_step *step, const char *path, const char *id,
                             const lut_loader *loader, lg_error *error)
{
    lg_cdl_list *list;
    if (!load_cdl_list(path, loader->warnings, &list, error))
        return false;
    if (!id && lg_cdl_list_is_by_clip(list)) {
        step->chooser = choose_from_list(list, step->settings, loader);
        return true;
    }
    lg_cdl_entry entry = {.struct_size = sizeof entry};
    const bool ok = (id ? find_correction(list, id, path, &entry.cdl, error)
                        : lg_cdl_list_get(list, 0, &entry, error) == LG_OK) &&
                    content_from_cdl(&step->content, step->settings, &entry.cdl,
                                     &loader->digest->chain, loader->warnings, error);
    lg_cdl_list_destroy(list);
    return ok;
}

static bool load_inline_cdl(loaded_step *step, const lut_loader *loader, lg_error *error)
{
    lg_cdl cdl;
    lg_error why;
    if (lg_cdl_parse(step->settings->text, &cdl, &why) != LG_OK)
        return fail(error, "--cdl %s: %s", step->settings->text, why.message);
    return content_from_cdl(&step->content, step->settings, &cdl, &loader->digest->chain,
                            loader->warnings, error);
}

static bool load_step(loaded_step *step, const lut_loader *loader, lg_error *error)
{
    const step_settings *s = step->settings;
    if (s->kind != STEP_LUT && s->kind != STEP_MODEL && s->kind != STEP_CDL)
        return true;
    if (s->kind != STEP_MODEL && is_folder(s->text) && !is_builtin_look(s->text))
        return (step->chooser = choose_from_folder(s, loader, error)) != NULL;
    if (s->kind == STEP_CDL && !exists(s->text) &&
        !s->text[strspn(s->text, "0123456789+-.,eE() \t")])
        return load_inline_cdl(step, loader, error);
    char path[PATH_MAX];
    const char *id = split_off_id(s->text, path);
    if (s->kind == STEP_CDL || (s->kind == STEP_LUT && names_cdl_file(path)))
        return load_corrections(step, path, id, loader, error);
    return content_from_file(&step->content, s, s->text, loader, error);
}

/* Ledgers store this chain. A plain LUT or model adds only its strength, and then its file. */
static void hash_step_settings(uint64_t *chain, const step_settings *s)
{
    static const char *const names[] = {[STEP_CDL] = "cdl",
                                        [STEP_CONVERT] = "convert",
                                        [STEP_EXPOSURE] = "exposure",
                                        [STEP_TEMPERATURE] = "temperature",
                                        [STEP_TINT] = "tint",
                                        [STEP_CONTRAST] = "contrast",
                                        [STEP_SATURATION] = "saturation"};
    hash_numbers(chain, (float)s->strength);
    if (names[s->kind]) {
        hash_text(chain, names[s->kind]);
        hash_numbers(chain, s->amount, s->clamp);
    }
    if (s->invert)
        hash_text(chain, "invert");
}

static bool load_lut_space(loaded_look *l, lg_error *error)
{
    const char *name = l->settings->lut_space;
    lg_error why;
    if (!name)
        return true;
    l->takes_stored_values = strcasecmp(name, "input") == 0;
    l->lut_space = color_space_named(name, SPACE_KNOWN, NULL);
    if (l->takes_stored_values || color_space_is_set(&l->lut_space))
        return true;
    if (!load_file_or_pipe(name, LARGEST_PROFILE, &l->lut_profile, &(struct stat){0}, &why))
        return fail(error,
                    "--lut-space %s: %s; give a space such as srgb, an ICC profile, or input", name,
                    why.message);
    l->lut_space = icc_color_space(span_of(&l->lut_profile));
    return l->lut_space.origin != SPACE_ASSUMED ||
           fail(error, "--lut-space %s: it is not an ICC profile of an RGB space", name);
}

bool load_look(loaded_look *l, const look_settings *settings, const reporter *warnings,
               lg_error *error)
{
    *l = (loaded_look){.settings = settings};
    hash_numbers(&l->digest.chain, settings->list.count,
                 settings->interpolation == INTERP_TRILINEAR, settings->dither, settings->lut_bits);
    const lut_loader loader = {warnings, settings->lut_bits, .digest = &l->digest,
                               .trilinear = settings->interpolation == INTERP_TRILINEAR};
    bool ok = lg_look_create(&l->contents, error) == LG_OK;
    while (ok && l->count < settings->list.count) {
        loaded_step *step = &l->steps[l->count];
        step->settings = &settings->list.steps[l->count++];
        hash_step_settings(&l->digest.chain, step->settings);
        ok = load_step(step, &loader, error) &&
             (!step->content.look || append_steps(&l->contents, step->content.look, error));
    }
    return ok && load_lut_space(l, error);
}
