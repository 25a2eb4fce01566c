#include "grade/look.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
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

/* Takes over the reference to whichever of the two there is. */
static lg_status give_step(lg_look *look, lg_lut *lut, lg_model *model, float strength,
                           lg_error *error)
{
    const lg_status status = add_step(look, lut, model, strength, error);
    lg_lut_destroy(lut);
    lg_model_destroy(model);
    return status;
}

/* A safetensors file opens with the 64-bit length of a JSON object. No text has those zeros. */
static bool is_model(const char *data, size_t size)
{
    return size > 8 && memcmp(data + 4, "\0\0\0\0{", 5) == 0;
}

lg_status lg_look_add_file(lg_look *look, const char *path, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(path, error);
    void *data;
    size_t size;
    LG_TRY(lg_file_read(path, LG_MAX_LUT_BYTES, &data, &size, error));
    lg_lut *lut = NULL;
    lg_model *model = NULL;
    const lg_status status = is_model(data, size)
                                 ? lg_model_read_memory(data, size, path, &model, error)
                                 : lg_lut_read_memory(data, size, path, NULL, &lut, error);
    free(data);
    return status == LG_OK ? give_step(look, lut, model, strength, error) : status;
}

static bool is_listed(const char *name, const char *(*name_at)(int index))
{
    for (int i = 0; name_at(i); i++)
        if (strcmp(name, name_at(i)) == 0)
            return true;
    return false;
}

lg_status lg_look_add_builtin(lg_look *look, const char *name, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(name, error);
    lg_lut *lut = NULL;
    lg_model *model = NULL;
    if (is_listed(name, lg_lut_builtin_name))
        LG_TRY(lg_lut_create_builtin(name, &lut, error));
    else if (is_listed(name, lg_model_builtin_name))
        LG_TRY(lg_model_create_builtin(name, &model, error));
    else
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s: no built-in LUT or model has that name",
                       name);
    return give_step(look, lut, model, strength, error);
}

int lg_look_has_model(const lg_look *look)
{
    for (int s = 0; look && s < look->step_count; s++)
        if (look->steps[s].model)
            return 1;
    return 0;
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
