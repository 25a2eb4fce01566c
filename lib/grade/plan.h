#ifndef LG_GRADE_PLAN_H
#define LG_GRADE_PLAN_H

#include <lutgrade/learn.h>

#include "strip.h"

struct lg_plan {
    lg_device device;
    lg_cpu_level cpu_level;
    lg_program program; /* a model's step is empty; a predictor has a full copy */
    lg_strip_kernels kernels;
    /* What keeps each step's tables alive: a reference on the CPU, or copies on CUDA. */
    lg_lut *luts[LG_MAX_STEPS];
    void *copies[LG_MAX_STEPS][2];
    void *folded_edges, *folded_cells; /* likewise for program.folded */
    lg_model *models[LG_MAX_STEPS];
};

/* Checks an image that is not empty against the plan's input format. */
lg_status lg_plan_take_input(const lg_plan *plan, const lg_image *image, lg_frame *frame,
                             lg_error *error);

/* Says where the whole frame lies. */
void lg_job_place(lg_job *job, lg_window frame);

/* Runs any program on the plan's device. */
lg_status lg_plan_run(const lg_plan *plan, const lg_program *program, const lg_job *job,
                      void *stream, lg_error *error);

#endif
