#include "lut/load_look.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "color/icc.h"
#include "lut/load.h"
#include "lut/model.h"

enum {
    LARGEST_PROFILE = 64 << 20
};

static bool add_step(loaded_look *l, const step_settings *step, const lut_loader *loader,
                     lg_error *error)
{
    const float strength = (float)step->strength;
    lg_lut *lut = NULL;
    lg_model *model = NULL;
    bool ok;
    hash_numbers(&l->digest.chain, strength);
    if (step->is_model)
        ok = load_model(step->name, &l->digest, &model, error) &&
             lg_look_add_model(l->steps, model, strength, error) == LG_OK;
    else if (names_model(step->name))
        ok = fail(error, "%s is a model, not a LUT; use --model", step->name);
    else
        ok = load_lut(step->name, loader, &lut, error) &&
             (step != l->settings->list.steps ||
              lg_lut_describe(lut, &l->first_lut, error) == LG_OK) &&
             lg_look_add_lut(l->steps, lut, strength, error) == LG_OK;
    if (is_builtin_look(step->name) && strstr(step->name, "-to-709"))
        l->bt709_step = step->name;
    lg_lut_destroy(lut);
    lg_model_destroy(model);
    return ok;
}

static bool load_lut_profile(loaded_look *l, lg_error *error)
{
    const char *name = l->settings->lut_space;
    lg_error why;
    if (!name || strcasecmp(name, "srgb") == 0)
        return true;
    if (!load_file(name, LARGEST_PROFILE, &l->lut_profile, &why))
        return fail(error, "--lut-space %s: %s; give srgb or an ICC profile", name, why.message);
    if (!l->lut_profile.size || !icc_describe(span_of(&l->lut_profile)).usable)
        return fail(error, "--lut-space %s: it is not an ICC profile of an RGB space", name);
    return true;
}

bool load_look(loaded_look *l, const look_settings *settings, const reporter *warnings,
               lg_error *error)
{
    *l = (loaded_look){settings, .first_lut.struct_size = sizeof l->first_lut};
    hash_numbers(&l->digest.chain, settings->list.count,
                 settings->interpolation == INTERP_TRILINEAR, settings->dither, settings->lut_bits);
    const lut_loader loader = {warnings, settings->lut_bits, &l->digest};
    bool ok = lg_look_create(&l->steps, error) == LG_OK;
    for (int i = 0; ok && i < settings->list.count; i++)
        ok = add_step(l, &settings->list.steps[i], &loader, error);
    return ok && load_lut_profile(l, error);
}
