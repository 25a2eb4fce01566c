#include "lut/model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lut/load.h"

bool is_builtin_model(const char *name)
{
    struct stat status;
    if (stat(name, &status) == 0 ? !S_ISDIR(status.st_mode) : errno != ENOENT)
        return false;
    for (int i = 0; lg_model_builtin_name(i); i++)
        if (strcmp(name, lg_model_builtin_name(i)) == 0)
            return true;
    return false;
}

bool names_model(const char *name)
{
    return is_builtin_model(name) || strcasecmp(extension_of(name), ".safetensors") == 0;
}

bool load_model(const char *name, look_digest *digest, lg_model **model, lg_error *error)
{
    if (is_builtin_model(name)) {
        if (digest)
            digest->partial = true;
        return lg_model_create_builtin(name, model, error) == LG_OK;
    }
    buffer file = {0};
    *model = NULL;
    const bool ok = load_step_file(name, LG_MAX_MODEL_BYTES, digest, &file, error) &&
                    lg_model_read_memory(file.data, file.size, name, model, error) == LG_OK;
    buffer_free(&file);
    return ok;
}

bool save_model(const lg_model *model, const destination *to, lg_error *error)
{
    const size_t size = lg_model_write_memory(model, NULL, 0);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return fail(error, "out of memory");
    lg_model_write_memory(model, bytes, size);
    const bool ok = destination_save(to, (span){bytes, size}, error);
    free(bytes);
    return ok;
}

cJSON *describe_model(const char *name, lg_error *error)
{
    lg_model *model;
    lg_model_info info = {.struct_size = sizeof info};
    const bool ok =
        load_model(name, NULL, &model, error) && lg_model_describe(model, &info, error) == LG_OK;
    lg_model_destroy(model);
    if (!ok)
        return NULL;
    cJSON *facts = cJSON_CreateObject();
    json_add_text(facts, "file", name);
    json_add_text(facts, "type", "model");
    cJSON_AddNumberToObject(facts, "format_version", info.format_version);
    if (*info.input_space)
        json_add_text(facts, "input_space", info.input_space);
    if (*info.output_space)
        json_add_text(facts, "output_space", info.output_space);
    cJSON_AddNumberToObject(facts, "parameters", info.parameters);
    cJSON_AddBoolToObject(facts, "has_base", info.has_base);
    cJSON_AddNumberToObject(facts, "steadied_frames", info.frames);
    cJSON_AddNumberToObject(facts, "steps", info.steps);
    cJSON_AddNumberToObject(facts, "examples", info.examples);
    return facts;
}
