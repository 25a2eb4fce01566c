/* Compiles a look and two formats into a program, so that lg_plan_apply has nothing to decide. */
#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "device/cpu.h"
#include "device/cuda.h"
#include "plan/folded.h"
#include "plan/format.h"
#include "plan/ramps.h"
#include "plan/shortcuts.h"
#include "plan/simplify.h"
#include "plan/upload.h"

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
#elif LG_HAVE_NEON
    if (level == LG_CPU_NEON)
        lg_strip_kernels_neon(&plan->kernels);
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

/* The kernels for inline stages leave out what is rare and needs many registers. */
static bool fits_inline(const lg_stage_list *list)
{
    for (int s = 0; s < list->count; s++)
        if (list->infos[s].table && list->infos[s].table->positions)
            return false;
    return list->model_count == 0 && list->count <= LG_INLINE_STAGES;
}

static lg_status prepare_for_cuda(lg_plan *plan, lg_error *error)
{
    lg_program *program = &plan->program;
    const lg_stage *stages = plan->lowered.stages;
    const size_t bytes = program->stage_count * sizeof *stages;
    LG_TRY(lg_plan_upload_tables(plan, error));
    if (!fits_inline(&plan->lowered)) {
        LG_TRY(lg_cuda_upload(stages, bytes, &plan->cuda_stages, error));
        program->stages = plan->cuda_stages;
    } else if (bytes) {
        memcpy(program->inline_stages, stages, bytes);
    }
    return lg_plan_fold(plan, error);
}

static lg_status prepare_for_cpu(lg_plan *plan, lg_error *error)
{
    plan->program.stages = plan->lowered.stages;
    if (plan->kernels.grade_folded)
        LG_TRY(lg_plan_fold(plan, error));
    if (plan->kernels.look_up_edges && !plan->program.folded.table)
        LG_TRY(lg_plan_use_shortcuts(plan, error));
    return lg_plan_use_ramps(plan, error);
}

/* Other strengths take other shortcuts, whose copies of a large table take longer than a frame to
 * make. So the first plan makes them all, and the tables keep them. */
static lg_status prepare_for_other_strengths(const lg_plan *plan, lg_error *error)
{
    lg_status status = LG_OK;
    for (int s = 0; status == LG_OK && s < plan->look->step_count; s++) {
        lg_look alone = {1, {plan->look->steps[s]}};
        alone.steps[0].strength = 1;
        lg_stage_list list = {0};
        status = lg_look_lower(&alone, plan->interpolation, &list, error);
        if (status == LG_OK && plan->kernels.grade_folded)
            status = lg_prepare_folding(&plan->program, &list, error);
        if (status == LG_OK && plan->kernels.look_up_edges)
            status = lg_prepare_shortcuts(&plan->program, &list, error);
        lg_stage_list_free(&list);
    }
    return status;
}

static lg_status compile(lg_plan *plan, const lg_look *look, const lg_format *in,
                         const lg_format *out, const lg_plan_options *theirs, lg_error *error)
{
    lg_program *program = &plan->program;
    lg_plan_options options;
    LG_TRY(lg_sized_read(&options, sizeof options, theirs, "lg_plan_options", error));
    LG_TRY(lg_check_interpolation(options.interpolation, error));
    LG_TRY(take_format(in, program, &program->in, error));
    LG_TRY(take_format(out, program, &program->out, error));
    LG_TRY(choose_kernels(plan, &options, error));
    plan->interpolation = options.interpolation;
    program->dither = options.dither && program->out.storage <= LG_STORAGE_U16;

    LG_TRY(lg_look_join(&look, 1, &plan->look, error));
    LG_TRY(lg_look_lower(plan->look, options.interpolation, &plan->lowered, error));
    lg_simplify(&plan->lowered, plan->look->step_count);
    program->stage_count = plan->lowered.count;
    program->model_count = plan->lowered.model_count;
    for (int s = 0; s < plan->lowered.count; s++)
        program->has_formulas |= plan->lowered.stages[s].type >= LG_FIRST_FORMULA;
    if (plan->device == LG_DEVICE_CUDA)
        return prepare_for_cuda(plan, error);
    LG_TRY(prepare_for_cpu(plan, error));
    return options.fixed_strengths ? LG_OK : prepare_for_other_strengths(plan, error);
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
    free(plan->ramps);
    free(plan->polynomials);
    lg_cuda_free(plan->folded_cells);
    lg_cuda_free(plan->cuda_stages);
    for (int s = 0; plan->cuda_tables && s < plan->lowered.count; s++)
        lg_cuda_free(plan->cuda_tables[s]);
    free(plan->cuda_tables);
    lg_stage_list_free(&plan->lowered);
    lg_look_destroy(plan->look);
    free(plan);
}
