#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/help.h"
#include "cli/signals.h"
#include "commands/commands.h"

static int execute(int argc, char **argv)
{
    options o;
    lg_error error;
    if (!options_parse(&o, commands, argc, argv, &error))
        return usage_error("%s", error.message);
    if (o.version) {
        printf("lutgrade %s\n", lg_version());
        return EXIT_SUCCESS;
    }
    if (o.help || argc == 1) {
        help_print(o.command, commands);
        return o.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (!options_check(&o, &error))
        return usage_error("%s", error.message);

    console_configure(o.quiet, o.verbose);
    if (!signals_watch(&error))
        return failure(&error);
    run r;
    run_init(&r, &o.run, &console);
    const int status = o.command->execute(&o, &r);
    run_destroy(&r);
    return status;
}

int main(int argc, char **argv)
{
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line); /* so that processes' messages do not mingle */
    const int status = execute(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    report_error(&console, "cannot write to stdout: %s", strerror(errno));
    return EXIT_FAILURE;
}
