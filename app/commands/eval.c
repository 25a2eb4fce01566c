#include <stdlib.h>
#include <string.h>

#include "cli/steps.h"
#include "commands/commands.h"

enum {
    LONGEST_LINE = 1024
};

static const char blanks[] = " \t\r\n";

/* Returns how many numbers the line has, or -1 if it has anything else. */
static int parse_colour(char *line, float rgb[3])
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
        const int count = parse_colour(line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), rgb);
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

static int run(const options *o)
{
    lg_look *look = load_look(o);
    if (!look)
        return EXIT_FAILURE;
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    const lg_plan_options how = options_for_plan(o, LG_DEVICE_CPU);
    lg_plan *plan;
    lg_error error;
    const bool ok = lg_plan_create(look, &format, &format, &how, &plan, &error) == LG_OK &&
                    grade_lines(plan, &error);
    if (!ok)
        report_error("%s", error.message);
    lg_plan_destroy(plan);
    lg_look_destroy(look);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command eval_command = {
    .id = COMMAND_EVAL,
    .name = "eval",
    .usage = "eval STEP...",
    .summary = "grade \"r g b\" lines from stdin",
    .examples = "  echo 0.18 0.18 0.18 | lutgrade eval --lut look.cube\n",
    .needs_steps = true,
    .run = run,
};
