/* A model as a safetensors file: a matrix of f32 for each parameter, and one for the base. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "learn/model.h"
#include "learn/safetensors.h"
#include "text/notes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the file's floats are copied as they are");

#define FORMAT_NAME "lutgrade-model"
#define LARGEST_WEIGHT 1e4f

enum {
    HEADER_ROOM = 4096,
    MOST_STEPS = 1000000000
};

static lg_parameter tensor_of(int id, int base_size)
{
    const lg_parameter base = {"base", 3, .columns = base_size * base_size * base_size};
    return id < LG_PARAMETERS ? lg_parameters[id] : base;
}

/* FNV-1a. */
static uint32_t checksum(const lg_model *model)
{
    const unsigned char *bytes = (const unsigned char *)model->weights;
    const size_t count = lg_model_bytes(model);
    uint32_t sum = 2166136261;
    for (size_t i = 0; i < count; i++)
        sum = (sum ^ bytes[i]) * 16777619;
    return sum;
}

static size_t write_header(const lg_model *model, char *text)
{
    size_t length =
        snprintf(text, HEADER_ROOM,
                 "{\"__metadata__\":{\"format\":\"" FORMAT_NAME "\","
                 "\"format_version\":\"%d\",\"steps\":\"%d\",\"examples\":\"%d\","
                 "\"checksum\":\"%" PRIu32 "%s%s\"}",
                 LG_MODEL_FORMAT_VERSION, model->steps, model->examples, checksum(model),
                 model->input_space[0] ? "\",\"input_space\":\"" : "", model->input_space);
    for (int id = 0; id <= LG_PARAMETERS; id++) {
        const lg_parameter p = tensor_of(id, model->base_size);
        const size_t begin = sizeof(float) * lg_parameter_offset(id);
        length +=
            snprintf(text + length, HEADER_ROOM - length,
                     ",\"%s\":{\"dtype\":\"F32\",\"shape\":[%d,%d],\"data_offsets\":[%zu,%zu]}",
                     p.name, p.rows, p.columns, begin, begin + sizeof(float) * p.rows * p.columns);
    }
    text[length++] = '}';
    while (length % 8)
        text[length++] = ' ';
    return length;
}

size_t lg_model_write_memory(const lg_model *model, void *data, size_t capacity)
{
    if (!model)
        return 0;
    char header[HEADER_ROOM];
    const uint64_t length = write_header(model, header);
    const size_t size = sizeof length + length + lg_model_bytes(model);
    if (data && capacity >= size) {
        char *bytes = memcpy(data, &length, sizeof length);
        memcpy(bytes + sizeof length, header, length);
        memcpy(bytes + sizeof length + length, model->weights, lg_model_bytes(model));
    }
    return size;
}

lg_status lg_model_set_input_space(lg_model *model, const char *name, lg_error *error)
{
    LG_REQUIRE(model, error);
    char space[sizeof model->input_space] = "";
    LG_TRY(lg_notes_import_space(space, lg_span_of(name), error));
    memcpy(model->input_space, space, sizeof space);
    return LG_OK;
}

static lg_status check_format(const lg_safetensors *a, const char *name, lg_error *error)
{
    uint64_t version;
    if (!lg_json_string_is(lg_safetensors_metadata(a, "format"), FORMAT_NAME))
        return lg_fail(error, LG_ERROR_DATA, "%s: it is safetensors, but not a lutgrade model",
                       name);
    if (!lg_json_string_number(lg_safetensors_metadata(a, "format_version"), &version) ||
        version == 0)
        return lg_fail(error, LG_ERROR_DATA, "%s: its format version is missing or damaged", name);
    if (version > LG_MODEL_FORMAT_VERSION)
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: it has format version %" PRIu64 ", and this lutgrade reads up to %d; "
                       "use a newer lutgrade",
                       name, version, LG_MODEL_FORMAT_VERSION);
    return LG_OK;
}

static lg_status read_tensor(lg_model *model, const lg_safetensors *a, int id, const char *name,
                             lg_error *error)
{
    const lg_parameter p = tensor_of(id, model->base_size);
    const lg_safetensors_entry *t = lg_safetensors_tensor(a, p.name);
    const size_t count = (size_t)p.rows * p.columns;
    if (!t || !lg_json_string_is(t->dtype, "F32") || t->rank != 2 ||
        t->shape[0] != (uint64_t)p.rows || t->shape[1] != (uint64_t)p.columns ||
        t->span[1] - t->span[0] != count * sizeof(float))
        return lg_fail(error, LG_ERROR_DATA, "%s: it is damaged: it has no F32 tensor %s of %dx%d",
                       name, p.name, p.rows, p.columns);
    float *values = model->weights + lg_parameter_offset(id);
    memcpy(values, a->data + t->span[0], count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(values[i]) <= LARGEST_WEIGHT))
            return lg_fail(error, LG_ERROR_DATA,
                           "%s: it is damaged: %s has a value that is not a number, or too large",
                           name, p.name);
    return LG_OK;
}

static int read_count(const lg_safetensors *a, const char *key)
{
    uint64_t count;
    return lg_json_string_number(lg_safetensors_metadata(a, key), &count) && count <= MOST_STEPS
               ? (int)count
               : 0;
}

static lg_status read_weights(lg_model *model, const lg_safetensors *a, const char *name,
                              lg_error *error)
{
    for (int id = 0; id <= LG_PARAMETERS; id++)
        LG_TRY(read_tensor(model, a, id, name, error));
    const lg_json_string noted = lg_safetensors_metadata(a, "checksum");
    uint64_t sum;
    if (noted.text && (!lg_json_string_number(noted, &sum) || sum != checksum(model)))
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: it is damaged: its weights do not match their checksum", name);
    model->steps = read_count(a, "steps");
    model->examples = read_count(a, "examples");
    const lg_json_string space = lg_safetensors_metadata(a, "input_space");
    if (space.text)
        lg_notes_set_space(model->input_space, (lg_span){space.text, space.text + space.length});
    return LG_OK;
}

lg_status lg_model_read_memory(const void *data, size_t size, const char *name, lg_model **model,
                               lg_error *error)
{
    LG_CLEAR_OUTPUT(model, error);
    if (size)
        LG_REQUIRE(data, error);
    name = name ? name : "the model";
    if (size > LG_MAX_MODEL_BYTES)
        return lg_fail(error, LG_ERROR_LIMIT, "%s: a model has at most %d MiB", name,
                       LG_MAX_MODEL_BYTES >> 20);
    lg_safetensors archive;
    const char *fault = lg_safetensors_open(&archive, data, size);
    if (fault)
        return lg_fail(error, LG_ERROR_DATA, "%s: %s", name, fault);
    LG_TRY(check_format(&archive, name, error));

    const lg_safetensors_entry *base = lg_safetensors_tensor(&archive, "base");
    lg_model *made = lg_model_allocate(base && base->shape[1] > 8 ? LG_BASE_SIZE : 2);
    if (!made)
        return lg_fail_memory(error);
    const lg_status status = read_weights(made, &archive, name, error);
    if (status == LG_OK)
        *model = made;
    else
        lg_model_destroy(made);
    return status;
}

lg_status lg_model_read_file(const char *path, lg_model **model, lg_error *error)
{
    LG_CLEAR_OUTPUT(model, error);
    LG_REQUIRE(path, error);
    void *data;
    size_t size;
    LG_TRY(lg_file_read(path, LG_MAX_MODEL_BYTES, &data, &size, error));
    const lg_status status = lg_model_read_memory(data, size, path, model, error);
    free(data);
    return status;
}
