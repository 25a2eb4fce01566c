#include "cli/steps.h"

#include "cli/report.h"
#include "learn/model.h"
#include "lut/load.h"

static bool add_step(lg_look *look, const step_option *step, const options *o, lg_lut_info *info,
                     lg_error *error)
{
    const float strength = (float)step->strength;
    lg_lut *lut = NULL;
    lg_model *model = NULL;
    bool ok;
    if (step->is_model)
        ok = load_model(step->name, &model, error) &&
             lg_look_add_model(look, model, strength, error) == LG_OK;
    else if (names_model(step->name))
        ok = fail(error, "%s is a model, not a LUT; use --model", step->name);
    else
        ok = load_lut(step->name, o, &lut, error) &&
             (!info || lg_lut_describe(lut, info, error) == LG_OK) &&
             lg_look_add_lut(look, lut, strength, error) == LG_OK;
    lg_lut_destroy(lut);
    lg_model_destroy(model);
    return ok;
}

lg_look *load_look(const options *o)
{
    return load_look_describing(o, NULL);
}

lg_look *load_look_describing(const options *o, lg_lut_info *first)
{
    lg_error error;
    lg_look *look;
    bool ok = lg_look_create(&look, &error) == LG_OK;
    for (const step_option *step = o->look.steps; ok && step < o->look.steps + o->look.count;
         step++)
        ok = add_step(look, step, o, step == o->look.steps ? first : NULL, &error);
    if (ok)
        return look;
    report_error("%s", error.message);
    lg_look_destroy(look);
    return NULL;
}
