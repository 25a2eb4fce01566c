#ifndef APP_COMMANDS_COMMANDS_H
#define APP_COMMANDS_COMMANDS_H

#include "cli/options.h"
#include "cli/report.h"

typedef struct command {
    command_id id;
    const char *name;
    const char *usage, *summary, *examples; /* for the help */
    int least_inputs, most_inputs;
    bool needs_steps, needs_output;
    int (*run)(const options *o); /* returns the exit status */
} command;

extern const command grade_command, preview_command, info_command, eval_command, bake_command,
    fit_command, train_command, devices_command;

/* Ends with NULL. */
extern const command *const commands[];

/* NULL if `word` is no command. Grading has no word: it is what happens without one. */
const command *command_named(const char *word);
const command *command_with_id(command_id id);

/* Prints an error that points to the help, and returns EXIT_USAGE. */
PRINTF_LIKE(1) int usage_error(const char *format, ...);

#endif
