#ifndef APP_CLI_HELP_H
#define APP_CLI_HELP_H

#include "commands/commands.h"

/* Examples, then the options that the command takes. The help for grading lists the others too. */
void help_print(const command *c);

#endif
