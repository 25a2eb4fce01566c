/* Adds a step from a file or by name. Only this file knows every kind that can be loaded. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <lutgrade/learn.h>

#include "base/error.h"
#include "base/file.h"

/* Adds whichever of the two is not NULL, and drops the caller's reference to it. */
static lg_status add_loaded(lg_look *look, lg_lut *lut, lg_model *model, float strength,
                            lg_error *error)
{
    const lg_status status = lut ? lg_look_add_lut(look, lut, strength, error)
                                 : lg_look_add_model(look, model, strength, error);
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
    return status == LG_OK ? add_loaded(look, lut, model, strength, error) : status;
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
    return add_loaded(look, lut, model, strength, error);
}
