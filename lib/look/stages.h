/* The flat list of stages that a look is lowered to. */
#ifndef LG_LOOK_STAGES_H
#define LG_LOOK_STAGES_H

#include <lutgrade/lutgrade.h>

#include "lut/lut.h"
#include "program.h"

/* What a plan needs to know about a stage, and the kernels do not. */
typedef struct lg_stage_info {
    float gain;             /* the most that it magnifies an error by; INFINITY if unknown */
    lg_stored_table *table; /* the one that a table stage reads */
} lg_stage_info;

typedef struct lg_stage_list {
    lg_stage *stages;
    lg_stage_info *infos; /* one for each stage */
    int count, capacity;
    int model_count;                               /* the slots that the stages use */
    const struct lg_model *models[LG_MODEL_SLOTS]; /* by slot, and NULL after the last */
    /* The stages of step s are those from step_starts[s] up to step_starts[s + 1]. */
    int step_starts[LG_MAX_JOINED_STEPS + 1];
} lg_stage_list;

lg_status lg_stage_list_add(lg_stage_list *list, lg_stage stage, lg_stage_info info,
                            lg_error *error);
void lg_stage_list_free(lg_stage_list *list);

#endif
