#include "learn/model.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "learn/random.h"

#define CUBE(size) ((size) * (size) * (size))

/* A layer's last row is its bias. */
#define LAYER(name, inputs, outputs, spread)      \
    {                                             \
        name, (inputs) + 1, outputs, spread, 1, 0 \
    }
#define GATED(name, width, hidden)                                                 \
    LAYER(name ".input", width, hidden, 1), LAYER(name ".gate", width, hidden, 1), \
        LAYER(name ".output", hidden, width, 0.3f)

const lg_parameter lg_parameters[LG_PARAMETERS] = {
    LAYER("embed", LG_TOKEN_FEATURES, LG_TOKEN_WIDTH, 1),
    LAYER("attention.input", LG_TOKEN_WIDTH, 3 * LG_TOKEN_WIDTH, 0.2f),
    LAYER("attention.output", LG_TOKEN_WIDTH, LG_TOKEN_WIDTH, 0.3f),
    GATED("token", LG_TOKEN_WIDTH, LG_TOKEN_HIDDEN),
    {"context", LG_TOKEN_WIDTH + 1, 1, 0, 0.3f, 0},
    {"pool.queries", LG_QUERIES, LG_TOKEN_WIDTH, 0.3f, 1, 0},
    LAYER("head.pool", LG_QUERIES *LG_TOKEN_WIDTH, LG_HEAD_WIDTH, 0.5f),
    LAYER("head.statistics", LG_STATISTICS, LG_HEAD_WIDTH, 0.7f),
    GATED("head.1", LG_HEAD_WIDTH, LG_HEAD_WIDTH),
    GATED("head.2", LG_HEAD_WIDTH, LG_HEAD_WIDTH),
    {"controls", LG_HEAD_WIDTH + 1, LG_CONTROLS, 0, 0.1f, 0},
    {"controls.gate", LG_HEAD_WIDTH + 1, 1, 0, 0.5f, 0},
    {"controls.taps", 1, LG_WINDOWS, 0, 5, 0},
    {"context.taps", 1, LG_WINDOWS, 0, 5, 0},
    {"tables.global", LG_GLOBAL_BASES + 1, 3 * CUBE(LG_GLOBAL_SIZE), 0, 0.25f, LG_GLOBAL_SIZE},
    {"tables.local", LG_LOCAL_BASES + 1, 3 * LG_CONTEXT_SLICES *CUBE(LG_LOCAL_SIZE), 0, 0.25f,
     LG_LOCAL_SIZE},
};

int lg_parameter_offset(int id)
{
    int offset = 0;
    for (int i = 0; i < id; i++)
        offset += lg_parameters[i].rows * lg_parameters[i].columns;
    return offset;
}

void lg_cube_colors(float *planes, int size, int copies)
{
    const int count = copies * CUBE(size);
    for (int c = 0, step = 1; c < 3; c++, step *= size)
        for (int i = 0; i < count; i++)
            planes[c * count + i] = (float)(i / step % size) / (float)(size - 1);
}

static size_t weight_bytes(int base_size)
{
    return (lg_parameter_offset(LG_PARAMETERS) + 3 * CUBE(base_size)) * sizeof(float);
}

size_t lg_model_bytes(const lg_model *model)
{
    return weight_bytes(model->base_size);
}

lg_model *lg_model_allocate(int base_size)
{
    lg_model *model = calloc(1, sizeof *model + weight_bytes(base_size));
    if (!model)
        return NULL;
    atomic_init(&model->references, 1);
    model->base_size = base_size;
    model->format_version = LG_MODEL_FORMAT_VERSION;
    lg_cube_colors(model->weights + lg_parameter_offset(LG_PARAMETERS), base_size, 1);
    return model;
}

lg_model *lg_model_share(const lg_model *model)
{
    lg_model *shared = (lg_model *)model;
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void lg_model_destroy(lg_model *model)
{
    if (model && atomic_fetch_sub(&model->references, 1) == 1)
        free(model);
}

bool lg_node_is_pinned(const lg_model *model, int size, int node)
{
    const int top = size - 2;
    return node == 0 || (model->guards & LG_GUARD_MENDING && node % size >= top &&
                         node / size % size >= top && node / size / size >= top);
}

/* The basis tables start as tone curves, scaled by the context in the local ones. If a table and
 * its control both started at zero, neither would get a gradient. */
static void start_bases(lg_model *model, int id, int slices)
{
    const lg_parameter *p = &lg_parameters[id];
    float *value = model->weights + lg_parameter_offset(id);
    for (int basis = 0; basis < p->rows - 1; basis++) {
        for (int c = 0, step = 1; c < 3; c++, step *= p->size) {
            for (int i = 0; i < slices * CUBE(p->size); i++) {
                const int slice = i / CUBE(p->size);
                const float x = (float)(i / step % p->size) / (float)(p->size - 1);
                const float scale = slices > 1 ? (float)slice / (float)(slices - 1) - 0.5f : 0.2f;
                const int waves = basis + (model->guards & LG_GUARD_MENDING ? 1 : 0);
                const float curve =
                    waves ? sinf(3.14159265f * x * (float)waves) / (basis ? 4 : 2) : x;
                *value++ = lg_node_is_pinned(model, p->size, i % CUBE(p->size)) ? 0 : scale * curve;
            }
        }
    }
}

/* Makes output `to` of a layer `weight` times input `from`, and nothing else. */
static float *wire(lg_model *model, int id, int from, int to, float weight)
{
    const lg_parameter *p = &lg_parameters[id];
    float *column = model->weights + lg_parameter_offset(id) + to;
    for (int row = 0; row < p->rows; row++)
        column[row * p->columns] = row == from ? weight : 0;
    return column;
}

/* The context starts as a measure of uneven light, which training is slow to find from random
 * weights. One head attends to the brightness of a token's own side of the picture, the other to
 * that of the far side, and the context falls with their difference. */
static void start_context(lg_model *model)
{
    enum {
        LIGHT = LG_PLACE_FEATURES, /* a token's first channels: its place, then these */
        EXCESS,
        HEAD = LG_TOKEN_WIDTH / LG_HEADS
    };
    for (int axis = 0; axis < LG_PLACE_FEATURES; axis++)
        wire(model, LG_EMBED, LG_FIRST_PLACE_FEATURE + axis, axis, 1);
    wire(model, LG_EMBED, LG_PEAK_FEATURE, LIGHT, 1);
    wire(model, LG_EMBED, 0, EXCESS, 0);
    for (int head = 0; head < LG_HEADS; head++) {
        const int query = head * HEAD, key = query + LG_TOKEN_WIDTH, value = key + LG_TOKEN_WIDTH;
        for (int axis = 0; axis < LG_PLACE_FEATURES; axis++) {
            wire(model, LG_ATTENTION_IN, axis, query + axis, 1);
            wire(model, LG_ATTENTION_IN, axis, key + axis, head ? -1 : 1);
        }
        wire(model, LG_ATTENTION_IN, LIGHT, value, 1);
    }
    wire(model, LG_ATTENTION_OUT, 0, EXCESS, 2)[HEAD * LG_TOKEN_WIDTH] = -2;
    wire(model, LG_CONTEXT, EXCESS, 0, -0.3f)[LG_TOKEN_WIDTH] = 0.5f; /* the bias */
}

void lg_model_initialize(lg_model *model, uint64_t seed)
{
    lg_random random = lg_random_stream(seed, 0);
    float *value = model->weights;
    for (const lg_parameter *p = lg_parameters; p < lg_parameters + LG_PARAMETERS; p++)
        for (int i = 0; i < p->rows * p->columns; i++)
            *value++ = lg_random_within(&random, p->spread * sqrtf(3 / (float)p->rows));
    start_context(model);
    model->weights[lg_parameter_offset(LG_TO_GATE) + LG_HEAD_WIDTH] = 1.25f;
    start_bases(model, LG_GLOBAL_TABLES, 1);
    start_bases(model, LG_LOCAL_TABLES, LG_CONTEXT_SLICES);
}

lg_status lg_model_describe(const lg_model *model, lg_model_info *info, lg_error *error)
{
    LG_REQUIRE(model, error);
    lg_model_info ours = {.parameters = lg_parameter_offset(LG_PARAMETERS),
                          .has_base = model->base_size == LG_BASE_SIZE,
                          .frames = LG_TAPS,
                          .steps = model->steps,
                          .examples = model->examples,
                          .format_version = model->format_version};
    memcpy(ours.input_space, model->input_space, sizeof ours.input_space);
    memcpy(ours.output_space, model->output_space, sizeof ours.output_space);
    return lg_sized_write(info, &ours, sizeof ours, "lg_model_info", error);
}
