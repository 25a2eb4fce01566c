#include "commands/commands.h"

#include <stdarg.h>
#include <string.h>

const command *const commands[] = {&grade_command, &preview_command, &info_command,
                                   &eval_command,  &bake_command,    &fit_command,
                                   &train_command, &devices_command, NULL};

const command *command_named(const char *word)
{
    for (const command *const *c = commands; *c; c++)
        if (*c != &grade_command && strcmp((*c)->name, word) == 0)
            return *c;
    return NULL;
}

const command *command_with_id(command_id id)
{
    for (const command *const *c = commands; *c; c++)
        if ((*c)->id == id)
            return *c;
    return &grade_command;
}

int usage_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error("%s (see lutgrade --help)", message);
    return EXIT_USAGE;
}
