#include "cli/help.h"

#include <stdio.h>

enum {
    HELP_COLUMN = 30
};

static void print_option(const option *o)
{
    const int width = printf("  %s %s", o->name, o->value ? option_value(o) : "");
    if (width >= HELP_COLUMN)
        putchar('\n');
    printf("%*s%s\n", width >= HELP_COLUMN ? HELP_COLUMN : HELP_COLUMN - width, "", o->help);
}

void help_print(const command *c, const command *const *commands)
{
    printf("Examples\n%s\nUsage\n", c->examples);
    for (const command *const *each = commands; *each; each++)
        if (*each == c || c->id == COMMAND_GRADE)
            printf("  lutgrade %-36s %s\n", (*each)->usage, (*each)->summary);
    if (c->needs_steps || c->id == COMMAND_PREVIEW)
        puts("\n  STEP = any option under \"Steps\", and then perhaps --strength S or --invert");

    for (const option_group *group = option_groups; group->title; group++) {
        bool titled = false;
        for (const option *o = group->options; o->name; o++) {
            if (!(o->commands & c->id))
                continue;
            if (!titled)
                printf("\n%s\n", group->title);
            titled = true;
            print_option(o);
        }
    }
}
