#include "cli/lines.h"
#include "commands/commands.h"
#include "lut/load_look.h"
#include "render/renderer.h"

static bool grade_lines(const lg_plan *plan, lg_error *error)
{
    line_reader in = {.stream = stdin};
    lg_error why;
    while (!ferror(stdout) && !in.has_ended) {
        float rgb[3];
        int found;
        if (!read_line(&in, &why) || lg_rgb_parse(in.line, rgb, &found, &why) != LG_OK)
            return fail(error, "stdin: line %ld: %s", in.number, why.message);
        if (!found)
            continue;
        const lg_image pixel = {1, 1, {rgb}, {0}};
        if (lg_plan_apply(plan, &pixel, &pixel, NULL, error) != LG_OK)
            return false;
        printf("%.7g %.7g %.7g\n", rgb[0], rgb[1], rgb[2]);
    }
    return true;
}

static int execute(const options *o, run *r)
{
    const lg_format format = rgb_format(LG_SAMPLE_F32, false);
    const lg_plan_options how = plan_options(r, &o->look, LG_DEVICE_CPU);
    loaded_look l;
    resolved_look resolved = {0};
    lg_plan *plan = NULL;
    lg_error error;
    bool ok = load_look(&l, &o->look, &console, &error) &&
              look_resolve(&l, &(look_input){MEDIUM_VALUES, .is_float = true}, &resolved, &error);
    resolved_look_report(&resolved, NULL, &console);
    ok = ok && lg_plan_create(resolved.steps, &format, &format, &how, &plan, &error) == LG_OK &&
         grade_lines(plan, &error);
    lg_plan_destroy(plan);
    resolved_look_free(&resolved);
    look_free(&l);
    return ok ? EXIT_SUCCESS : failure(&error);
}

const command eval_command = {
    .id = COMMAND_EVAL,
    .name = "eval",
    .usage = "eval STEP...",
    .summary = "grade \"r g b\" lines from stdin",
    .examples = "  echo 0.18 0.18 0.18 | lutgrade eval --lut look.cube\n",
    .needs_steps = true,
    .execute = execute,
};
