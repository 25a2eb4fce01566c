/* A look is a list of steps. Each kind of step is one file that defines an lg_step_kind. */
#ifndef LG_LOOK_LOOK_H
#define LG_LOOK_LOOK_H

#include <lutgrade/lutgrade.h>

#include "look/stages.h"

/* `data` is the kind's own immutable description of one step. */
typedef struct lg_step_kind {
    /* Appends the step's stages, at least one, as they are at full strength. They may point into
     * `data`, which outlives them. */
    lg_status (*lower)(const void *data, lg_interpolation interpolation, lg_stage_list *list,
                       lg_error *error);
    void (*release)(const void *data); /* drops what `data` owns; NULL if it owns nothing */
    bool needs_predictor;
} lg_step_kind;

typedef struct lg_step {
    const lg_step_kind *kind;
    void *data; /* reference-counted, and shared between looks and plans */
    float strength;
    bool has_interpolation; /* if not, it takes the plan's */
    lg_interpolation interpolation;
} lg_step;

struct lg_look {
    int step_count;
    lg_step steps[LG_MAX_JOINED_STEPS];
};

/* Appends a step with a copy of `data`. It takes over what `data` owns, even if it fails. */
lg_status lg_look_add_step(lg_look *look, const lg_step_kind *kind, const void *data, size_t size,
                           float strength, lg_error *error);

/* Likewise, but replaces what an existing step does. Its strength and interpolation stay. */
lg_status lg_step_set(lg_step *step, const lg_step_kind *kind, const void *data, size_t size,
                      lg_error *error);

/* Fills an empty list with the look's stages. The list must be freed even after a failure. */
lg_status lg_look_lower(const lg_look *look, lg_interpolation interpolation, lg_stage_list *list,
                        lg_error *error);

lg_status lg_check_interpolation(lg_interpolation interpolation, lg_error *error);

#endif
