#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/help.h"
#include "cli/report.h"
#include "system/signals.h"

static bool check_usage(const options *o, const command *c, lg_error *error)
{
    if (o->input_count < c->least_inputs)
        return fail(error, "an input is missing: lutgrade %s", c->usage);
    if (o->input_count > c->most_inputs)
        return fail(error, "%s is one name too many: lutgrade %s", o->inputs[c->most_inputs],
                    c->usage);
    if (c->needs_steps && o->look.count == 0)
        return fail(error, "no look was given; add one, as in --lut look.cube");
    if (c->needs_output && !o->output)
        return fail(error, "no output was given; add -o and its name");
    return true;
}

static int run(int argc, char **argv)
{
    options o;
    lg_error error;
    if (!options_parse(&o, argc, argv, &error))
        return usage_error("%s", error.message);
    const command *c = command_with_id(o.command);
    if (o.version) {
        printf("lutgrade %s\n", lg_version());
        return EXIT_SUCCESS;
    }
    if (o.help || argc == 1) {
        help_print(c);
        return o.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (!check_usage(&o, c, &error))
        return usage_error("%s", error.message);

    report_configure(o.quiet, o.verbose);
    if (!signals_watch(&error)) {
        report_error("%s", error.message);
        return EXIT_FAILURE;
    }
    return c->run(&o);
}

int main(int argc, char **argv)
{
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line); /* so that processes' messages do not mingle */
    const int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    report_error("cannot write to stdout: %s", strerror(errno));
    return EXIT_FAILURE;
}
