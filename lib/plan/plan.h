#ifndef LG_PLAN_PLAN_H
#define LG_PLAN_PLAN_H

#include "look/look.h"
#include "strip.h"

struct lg_plan {
    lg_device device;
    lg_cpu_level cpu_level;
    lg_interpolation interpolation;
    lg_strip_kernels kernels;
    lg_program program; /* its model slots are empty; see lg_prediction */
    /* The rest owns what the program points to. */
    lg_look *look;
    lg_stage_list lowered;
    struct lg_ramps *ramps;     /* the one part that grading writes to */
    lg_polynomial *polynomials; /* by stage */
    void **cuda_tables;         /* by stage */
    void *cuda_stages, *folded_cells;
};

/* What a plan with models needs for each frame. An lg_predictor begins with one. */
struct lg_prediction {
    lg_device device;
    const struct lg_model *models[LG_MODEL_SLOTS]; /* as in lg_stage_list */
    lg_model_slot slots[LG_MODEL_SLOTS];
    bool ready; /* the slots hold a frame's tables */
};

/* Fails unless the plan has the prediction's device and models. `holder` names it in messages. */
lg_status lg_plan_check_models(const lg_plan *plan, const lg_prediction *prediction,
                               const char *holder, lg_error *error);

/* Checks that an image is not empty and has the plan's input format. */
lg_status lg_plan_take_input(const lg_plan *plan, const lg_image *image, lg_frame *frame,
                             lg_error *error);

/* Applies only the steps from `first` up to `end`, in place, to float planes of R, G and B on the
 * plan's device. Each bound is 0, a model's step or the number of steps. `prediction` may be NULL
 * if none of those steps is a model. */
lg_status lg_plan_apply_steps(const lg_plan *plan, const lg_prediction *prediction, int first,
                              int end, const lg_image *planes, void *stream, lg_error *error);

#endif
