#include <string.h>

#include "cli/values.h"
#include "commands/commands.h"
#include "lut/load_look.h"
#include "render/renderer.h"

enum {
    LONGEST_LINE = 1024
};

static const char blanks[] = " \t\r\n";

/* Returns how many numbers the line has, or -1 if it has anything else. */
static int parse_color(char *line, float rgb[3])
{
    int count = 0;
    char *state;
    line[strcspn(line, "#")] = '\0';
    for (const char *word = strtok_r(line, blanks, &state); word;
         word = strtok_r(NULL, blanks, &state)) {
        double number;
        const char *rest = scan_number(word, &number);
        if (!rest || *rest || count == 3)
            return -1;
        rgb[count++] = (float)number;
    }
    return count;
}

static bool grade_lines(const lg_plan *plan, lg_error *error)
{
    char line[LONGEST_LINE + 2];
    for (long number = 1; !ferror(stdout) && fgets(line, sizeof line, stdin); number++) {
        if (strlen(line) > LONGEST_LINE)
            return fail(error, "stdin: line %ld: longer than %d characters", number, LONGEST_LINE);
        float rgb[3];
        const int count = parse_color(line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), rgb);
        if (count == 0)
            continue;
        if (count != 3)
            return fail(error,
                        "stdin: line %ld: expected three numbers between spaces, as in 0.2 0.5 1",
                        number);
        const lg_image pixel = {1, 1, {rgb}, {0}};
        if (lg_plan_apply(plan, &pixel, &pixel, NULL, error) != LG_OK)
            return false;
        printf("%.7g %.7g %.7g\n", rgb[0], rgb[1], rgb[2]);
    }
    return !ferror(stdin) || fail(error, "stdin: cannot read it");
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
