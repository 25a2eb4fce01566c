#ifndef APP_CLI_HELP_H
#define APP_CLI_HELP_H

#include "cli/options.h"

/* Examples, then the options that the command takes. The help for grading lists the others too. */
void help_print(const command *c, const command *const *commands);

#endif
