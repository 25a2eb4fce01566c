/* Decides everything once, so that lg_plan_apply only reads. */
#include "grade/plan.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "device/cpu.h"
#include "device/cuda.h"
#include "grade/edges.h"
#include "grade/folded.h"
#include "grade/format.h"
#include "grade/look.h"
#include "learn/model.h"
#include "lut/lut.h"

_Static_assert(LG_MAX_STEPS <= LG_PROGRAM_STEPS, "a program must hold any look");

static lg_status choose_kernels(lg_plan *plan, const lg_plan_options *options, lg_error *error)
{
    plan->device = options->device;
    if (options->device == LG_DEVICE_CUDA) {
        int count;
        return lg_cuda_count(&count, error);
    }
    if (options->device != LG_DEVICE_CPU)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%d is not an lg_device", (int)options->device);

    lg_cpu_level level;
    LG_TRY(lg_cpu_resolve(options->cpu_level, &level, error));
    plan->cpu_level = level;
    lg_strip_kernels_c(&plan->kernels);
#if LG_HAVE_X86
    if (level >= LG_CPU_AVX2)
        lg_strip_kernels_avx2(&plan->kernels);
    if (level >= LG_CPU_AVX512)
        lg_strip_kernels_avx512(&plan->kernels);
#endif
    return LG_OK;
}

static lg_status take_format(const lg_format *theirs, lg_program *program, lg_coding *coding,
                             lg_error *error)
{
    lg_format format;
    LG_TRY(lg_sized_read(&format, sizeof format, theirs, "lg_format", error));
    LG_TRY(lg_format_compile(&format, coding, error));
    program->interlaced |= format.interlaced && coding->shift_y;
    return LG_OK;
}

static lg_status add_step(lg_plan *plan, const lg_look_step *from, lg_lookup lookup_3d,
                          lg_error *error)
{
    const int index = plan->program.step_count++;
    lg_step *step = &plan->program.steps[index];
    step->strength = from->strength;
    if (from->model) {
        plan->models[index] = lg_model_share(from->model);
        plan->program.adaptive = true;
        return LG_OK;
    }
    step->table_count = from->lut->table_count;
    if (plan->device == LG_DEVICE_CPU)
        plan->luts[index] = lg_lut_share(from->lut);

    for (int t = 0; t < step->table_count; t++) {
        const lg_stored_table *table = &from->lut->tables[t];
        const lg_node *nodes = table->nodes;
        if (plan->device == LG_DEVICE_CUDA) {
            LG_TRY(lg_cuda_upload(table->nodes, table->bytes, &plan->copies[index][t], error));
            nodes = plan->copies[index][t];
        }
        step->tables[t] = lg_table_lattice(table, nodes, lookup_3d);
    }
    return LG_OK;
}

static lg_status compile(lg_plan *plan, const lg_look *look, const lg_format *in,
                         const lg_format *out, const lg_plan_options *theirs, lg_error *error)
{
    lg_program *program = &plan->program;
    lg_plan_options options;
    LG_TRY(lg_sized_read(&options, sizeof options, theirs, "lg_plan_options", error));
    if ((unsigned)options.interpolation > LG_INTERPOLATION_TRILINEAR)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%d is not an lg_interpolation",
                       (int)options.interpolation);
    LG_TRY(take_format(in, program, &program->in, error));
    LG_TRY(take_format(out, program, &program->out, error));
    LG_TRY(choose_kernels(plan, &options, error));
    program->dither = options.dither && program->out.storage <= LG_STORAGE_U16;

    const lg_lookup lookup_3d = options.interpolation == LG_INTERPOLATION_TRILINEAR
                                    ? LG_LOOKUP_TRILINEAR
                                    : LG_LOOKUP_TETRAHEDRAL;
    lg_lut *last = NULL;
    for (int s = 0; s < look->step_count; s++) {
        /* A model stays at any strength, so that it goes on following the shot. */
        if (look->steps[s].strength > 0 || look->steps[s].model) {
            LG_TRY(add_step(plan, &look->steps[s], lookup_3d, error));
            last = look->steps[s].lut;
        }
    }
    if (last && (plan->device == LG_DEVICE_CUDA || plan->kernels.grade_folded))
        LG_TRY(lg_plan_fold(plan, last, error));
    if (plan->kernels.look_up_edges && !program->folded.table)
        return lg_program_use_edges(program, plan->luts, error);
    return LG_OK;
}

lg_status lg_plan_create(const lg_look *look, const lg_format *in, const lg_format *out,
                         const lg_plan_options *options, lg_plan **plan, lg_error *error)
{
    LG_CLEAR_OUTPUT(plan, error);
    LG_REQUIRE(look, error);
    LG_REQUIRE(in, error);
    LG_REQUIRE(out, error);
    lg_plan *made = calloc(1, sizeof *made);
    if (!made)
        return lg_fail_memory(error);
    const lg_status status = compile(made, look, in, out, options, error);
    if (status == LG_OK)
        *plan = made;
    else
        lg_plan_destroy(made);
    return status;
}

void lg_plan_destroy(lg_plan *plan)
{
    if (!plan)
        return;
    free(plan->folded_edges);
    lg_cuda_free(plan->folded_cells);
    for (int s = 0; s < plan->program.step_count; s++) {
        lg_lut_destroy(plan->luts[s]);
        lg_model_destroy(plan->models[s]);
        lg_cuda_free(plan->copies[s][0]);
        lg_cuda_free(plan->copies[s][1]);
    }
    free(plan);
}
