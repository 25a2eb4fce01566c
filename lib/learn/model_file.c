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
#define CHECKSUM_START 2166136261U

static uint32_t checksum(uint32_t sum, const void *data, size_t count)
{
    const unsigned char *bytes = data;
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
                 "\"guards\":\"%u\",\"checksum\":\"%" PRIu32 "%s%s%s%s\"}",
                 LG_MODEL_FORMAT_VERSION, model->steps, model->examples, model->guards,
                 checksum(CHECKSUM_START, model->weights, lg_model_bytes(model)),
                 model->input_space[0] ? "\",\"input_space\":\"" : "", model->input_space,
                 model->output_space[0] ? "\",\"output_space\":\"" : "", model->output_space);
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

lg_status lg_model_set_spaces(lg_model *model, const char *input, const char *output,
                              lg_error *error)
{
    LG_REQUIRE(model, error);
    char takes[LG_SPACE_NAME_BYTES] = "", gives[LG_SPACE_NAME_BYTES] = "";
    LG_TRY(lg_notes_import_space(takes, lg_span_of(input), error));
    LG_TRY(lg_notes_import_space(gives, lg_span_of(output), error));
    memcpy(model->input_space, takes, sizeof takes);
    memcpy(model->output_space, gives, sizeof gives);
    return LG_OK;
}

/* A file on its way into a model. */
typedef struct reading {
    lg_safetensors archive;
    const char *name;
    uint64_t version;
    uint32_t checksum; /* of the tensors so far, as they are stored */
} reading;

static lg_status check_format(reading *r, lg_error *error)
{
    if (!lg_json_string_is(lg_safetensors_metadata(&r->archive, "format"), FORMAT_NAME))
        return lg_fail(error, LG_ERROR_DATA, "%s: it is safetensors, but not a lutgrade model",
                       r->name);
    if (!lg_json_string_number(lg_safetensors_metadata(&r->archive, "format_version"),
                               &r->version) ||
        r->version == 0)
        return lg_fail(error, LG_ERROR_DATA, "%s: its format version is missing or damaged",
                       r->name);
    if (r->version > LG_MODEL_FORMAT_VERSION)
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: it has format version %" PRIu64 ", and this lutgrade reads up to %d; "
                       "use a newer lutgrade",
                       r->name, r->version, LG_MODEL_FORMAT_VERSION);
    return LG_OK;
}

/* Format 1 has no statistics after LG_HAS_CONTENT, and no hardness among a channel's controls. With
 * those weights at 0 and no guards, today's network computes the same. */
static lg_parameter stored_shape(lg_parameter p, int id, uint64_t version)
{
    if (version == 1 && id == LG_FROM_STATISTICS)
        p.rows = LG_HAS_CONTENT + 2;
    if (version == 1 && id == LG_TO_CONTROLS)
        p.columns -= 3;
    return p;
}

/* Where value `i` of a stored tensor belongs in today's. */
static int place_of(int i, lg_parameter stored, lg_parameter p)
{
    int row = i / stored.columns, column = i % stored.columns;
    if (row == stored.rows - 1) /* the bias */
        row = p.rows - 1;
    if (stored.columns < p.columns)
        column += column < 6 ? column / 2 : 3;
    return row * p.columns + column;
}

static lg_status read_tensor(lg_model *model, reading *r, int id, lg_error *error)
{
    const lg_parameter p = tensor_of(id, model->base_size),
                       stored = stored_shape(p, id, r->version);
    const lg_safetensors_entry *t = lg_safetensors_tensor(&r->archive, p.name);
    const int count = stored.rows * stored.columns;
    if (!t || !lg_json_string_is(t->dtype, "F32") || t->rank != 2 ||
        t->shape[0] != (uint64_t)stored.rows || t->shape[1] != (uint64_t)stored.columns ||
        t->span[1] - t->span[0] != count * sizeof(float))
        return lg_fail(error, LG_ERROR_DATA, "%s: it is damaged: it has no F32 tensor %s of %dx%d",
                       r->name, p.name, stored.rows, stored.columns);
    const char *from = (const char *)r->archive.data + t->span[0];
    float *values = model->weights + lg_parameter_offset(id);
    r->checksum = checksum(r->checksum, from, count * sizeof(float));
    for (int i = 0; i < count; i++) {
        float *value = values + (count == p.rows * p.columns ? i : place_of(i, stored, p));
        memcpy(value, from + i * sizeof *value, sizeof *value);
        if (!(fabsf(*value) <= LARGEST_WEIGHT))
            return lg_fail(error, LG_ERROR_DATA,
                           "%s: it is damaged: %s has a value that is not a number, or too large",
                           r->name, p.name);
    }
    return LG_OK;
}

static int read_count(const lg_safetensors *a, const char *key)
{
    uint64_t count;
    return lg_json_string_number(lg_safetensors_metadata(a, key), &count) && count <= MOST_STEPS
               ? (int)count
               : 0;
}

static void read_space(const lg_safetensors *a, const char *key, char space[LG_SPACE_NAME_BYTES])
{
    const lg_json_string name = lg_safetensors_metadata(a, key);
    if (name.text)
        lg_notes_set_space(space, (lg_span){name.text, name.text + name.length});
}

static lg_status read_weights(lg_model *model, reading *r, lg_error *error)
{
    const lg_safetensors *a = &r->archive;
    for (int id = 0; id <= LG_PARAMETERS; id++)
        LG_TRY(read_tensor(model, r, id, error));
    const lg_json_string noted = lg_safetensors_metadata(a, "checksum");
    uint64_t sum;
    if (noted.text && (!lg_json_string_number(noted, &sum) || sum != r->checksum))
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: it is damaged: its weights do not match their checksum", r->name);
    uint64_t guards = 0;
    if (r->version > 1 && (!lg_json_string_number(lg_safetensors_metadata(a, "guards"), &guards) ||
                           guards > (LG_GUARD_CONTENT | LG_GUARD_MENDING)))
        return lg_fail(error, LG_ERROR_DATA, "%s: its guards are missing or damaged", r->name);
    model->guards = (unsigned)guards;
    model->format_version = (int)r->version;
    model->steps = read_count(a, "steps");
    model->examples = read_count(a, "examples");
    read_space(a, "input_space", model->input_space);
    read_space(a, "output_space", model->output_space);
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
    reading r = {.name = name, .checksum = CHECKSUM_START};
    const char *fault = lg_safetensors_open(&r.archive, data, size);
    if (fault)
        return lg_fail(error, LG_ERROR_DATA, "%s: %s", name, fault);
    LG_TRY(check_format(&r, error));

    const lg_safetensors_entry *base = lg_safetensors_tensor(&r.archive, "base");
    lg_model *made = lg_model_allocate(base && base->shape[1] > 8 ? LG_BASE_SIZE : 2);
    if (!made)
        return lg_fail_memory(error);
    const lg_status status = read_weights(made, &r, error);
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
