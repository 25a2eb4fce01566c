#include "grade/look.h"

#include <stdlib.h>

#include "base/error.h"
#include "learn/model.h"
#include "lut/lut.h"

lg_status lg_look_create(lg_look **look, lg_error *error)
{
    LG_REQUIRE(look, error);
    *look = calloc(1, sizeof **look);
    return *look ? LG_OK : lg_fail_memory(error);
}

void lg_look_destroy(lg_look *look)
{
    for (int s = 0; look && s < look->step_count; s++) {
        lg_lut_destroy(look->steps[s].lut);
        lg_model_destroy(look->steps[s].model);
    }
    free(look);
}

static lg_status check_strength(float strength, lg_error *error)
{
    if (!(strength >= 0 && strength <= 1))
        return lg_fail(error, LG_ERROR_ARGUMENT, "a strength must be from 0 to 1");
    return LG_OK;
}

static lg_status add_step(lg_look *look, const lg_lut *lut, const lg_model *model, float strength,
                          lg_error *error)
{
    LG_TRY(check_strength(strength, error));
    if (look->step_count == LG_MAX_STEPS)
        return lg_fail(error, LG_ERROR_LIMIT, "a look has at most %d steps", LG_MAX_STEPS);
    look->steps[look->step_count++] = (lg_look_step){
        lut ? lg_lut_share(lut) : NULL, model ? lg_model_share(model) : NULL, strength};
    return LG_OK;
}

lg_status lg_look_add_lut(lg_look *look, const lg_lut *lut, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(lut, error);
    return add_step(look, lut, NULL, strength, error);
}

lg_status lg_look_add_model(lg_look *look, const lg_model *model, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(model, error);
    return add_step(look, NULL, model, strength, error);
}

lg_status lg_look_add_file(lg_look *look, const char *path, float strength, lg_error *error)
{
    lg_lut *lut;
    LG_TRY(lg_lut_read_file(path, NULL, &lut, error));
    const lg_status status = lg_look_add_lut(look, lut, strength, error);
    lg_lut_destroy(lut);
    return status;
}

lg_status lg_look_set_strength(lg_look *look, int step, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(check_strength(strength, error));
    if (step < 0 || step >= look->step_count)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the look has no step %d", step);
    look->steps[step].strength = strength;
    return LG_OK;
}
