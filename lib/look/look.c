#include "look/look.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* The allocation that holds lg_step.data. */
typedef struct shared_data {
    atomic_int references;
    max_align_t data[];
} shared_data;

static shared_data *shared_data_of(const lg_step *step)
{
    return (shared_data *)((char *)step->data - offsetof(shared_data, data));
}

static void release_step(const lg_step *step)
{
    if (!step->data || atomic_fetch_sub(&shared_data_of(step)->references, 1) > 1)
        return;
    if (step->kind->release)
        step->kind->release(step->data);
    free(shared_data_of(step));
}

static lg_step share_step(const lg_step *step)
{
    atomic_fetch_add(&shared_data_of(step)->references, 1);
    return *step;
}

lg_status lg_step_set(lg_step *step, const lg_step_kind *kind, const void *data, size_t size,
                      lg_error *error)
{
    shared_data *shared = malloc(sizeof *shared + size);
    if (!shared) {
        if (kind->release)
            kind->release(data);
        return lg_fail_memory(error);
    }
    atomic_init(&shared->references, 1);
    release_step(step);
    step->kind = kind;
    step->data = memcpy(shared->data, data, size);
    return LG_OK;
}

lg_status lg_look_create(lg_look **look, lg_error *error)
{
    LG_REQUIRE(look, error);
    *look = calloc(1, sizeof **look);
    return *look ? LG_OK : lg_fail_memory(error);
}

void lg_look_destroy(lg_look *look)
{
    for (int s = 0; look && s < look->step_count; s++)
        release_step(&look->steps[s]);
    free(look);
}

static lg_status check_strength(float strength, lg_error *error)
{
    if (!(strength >= 0 && strength <= 1))
        return lg_fail(error, LG_ERROR_ARGUMENT, "a strength must be from 0 to 1");
    return LG_OK;
}

lg_status lg_check_interpolation(lg_interpolation interpolation, lg_error *error)
{
    if ((unsigned)interpolation > LG_INTERPOLATION_TRILINEAR)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%d is not an lg_interpolation",
                       (int)interpolation);
    return LG_OK;
}

static lg_status check_index(const lg_look *look, int step, lg_error *error)
{
    if (step < 0 || step >= look->step_count)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the look has no step %d", step);
    return LG_OK;
}

lg_status lg_look_add_step(lg_look *look, const lg_step_kind *kind, const void *data, size_t size,
                           float strength, lg_error *error)
{
    lg_step step = {.strength = strength};
    LG_TRY(lg_step_set(&step, kind, data, size, error));
    lg_status status = check_strength(strength, error);
    if (status == LG_OK && look->step_count >= LG_MAX_STEPS)
        status = lg_fail(error, LG_ERROR_LIMIT, "a look has at most %d steps", LG_MAX_STEPS);
    if (status == LG_OK)
        look->steps[look->step_count++] = step;
    else
        release_step(&step);
    return status;
}

lg_status lg_look_join(const lg_look *const *looks, int count, lg_look **joined, lg_error *error)
{
    LG_CLEAR_OUTPUT(joined, error);
    LG_REQUIRE(looks, error);
    if (count < 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "cannot join %d looks", count);
    for (int i = 0, total = 0; i < count; i++) {
        LG_REQUIRE(looks[i], error);
        total += looks[i]->step_count;
        if (total > LG_MAX_JOINED_STEPS)
            return lg_fail(error, LG_ERROR_LIMIT, "a joined look has at most %d steps",
                           LG_MAX_JOINED_STEPS);
    }
    LG_TRY(lg_look_create(joined, error));
    for (int i = 0; i < count; i++)
        for (int s = 0; s < looks[i]->step_count; s++)
            (*joined)->steps[(*joined)->step_count++] = share_step(&looks[i]->steps[s]);
    return LG_OK;
}

int lg_look_step_count(const lg_look *look)
{
    return look ? look->step_count : 0;
}

lg_status lg_look_move_step(lg_look *look, int from, int to, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(check_index(look, from, error));
    LG_TRY(check_index(look, to, error));
    const lg_step moved = look->steps[from];
    const int way = to > from ? 1 : -1;
    for (int s = from; s != to; s += way)
        look->steps[s] = look->steps[s + way];
    look->steps[to] = moved;
    return LG_OK;
}

lg_status lg_look_remove_step(lg_look *look, int step, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(lg_look_move_step(look, step, look->step_count - 1, error));
    release_step(&look->steps[--look->step_count]);
    return LG_OK;
}

lg_status lg_look_replace_step(lg_look *look, int step, const lg_look *source, int source_step,
                               lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(source, error);
    LG_TRY(check_index(look, step, error));
    LG_TRY(check_index(source, source_step, error));
    const lg_step shared = share_step(&source->steps[source_step]);
    release_step(&look->steps[step]);
    look->steps[step] = shared;
    return LG_OK;
}

lg_status lg_look_get_strength(const lg_look *look, int step, float *strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(strength, error);
    LG_TRY(check_index(look, step, error));
    *strength = look->steps[step].strength;
    return LG_OK;
}

int lg_look_has_model(const lg_look *look)
{
    for (int s = 0; look && s < look->step_count; s++)
        if (look->steps[s].kind->needs_predictor)
            return 1;
    return 0;
}

lg_status lg_look_set_strength(lg_look *look, int step, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(check_strength(strength, error));
    LG_TRY(check_index(look, step, error));
    look->steps[step].strength = strength;
    return LG_OK;
}

lg_status lg_look_set_interpolation(lg_look *look, int step, lg_interpolation interpolation,
                                    lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(lg_check_interpolation(interpolation, error));
    LG_TRY(check_index(look, step, error));
    look->steps[step].has_interpolation = true;
    look->steps[step].interpolation = interpolation;
    return LG_OK;
}

static lg_status lower_step(const lg_step *step, lg_interpolation interpolation,
                            lg_stage_list *list, lg_error *error)
{
    if (step->has_interpolation)
        interpolation = step->interpolation;
    if (step->strength == 1)
        return step->kind->lower(step->data, interpolation, list, error);
    const lg_stage save = {.type = LG_STAGE_SAVE},
                   mix = {.type = LG_STAGE_MIX, .strength = step->strength};
    const lg_stage_info info = {.gain = 1};
    LG_TRY(lg_stage_list_add(list, save, info, error));
    LG_TRY(step->kind->lower(step->data, interpolation, list, error));
    return lg_stage_list_add(list, mix, info, error);
}

lg_status lg_look_lower(const lg_look *look, lg_interpolation interpolation, lg_stage_list *list,
                        lg_error *error)
{
    for (int s = 0; s < look->step_count; s++) {
        const lg_step *step = &look->steps[s];
        /* A model stays even at strength 0, so that its predictor keeps up with the shot. */
        if (step->strength > 0 || step->kind->needs_predictor)
            LG_TRY(lower_step(step, interpolation, list, error));
        list->step_starts[s + 1] = list->count;
    }
    return LG_OK;
}
