#include <lutgrade/learn.h>

#include "commands/commands.h"
#include "manual/parts.h"

static void put_names(FILE *out, const char *variable, const char *(*name_at)(int index))
{
    fprintf(out, "    local %s='", variable);
    for (int i = 0; name_at(i); i++)
        fprintf(out, "%s%s", i ? " " : "", name_at(i));
    fputs("'\n", out);
}

static void put_options(FILE *out, const command *c)
{
    fprintf(out, "        [%s]='", c->name);
    for (const option_group *group = option_groups; group->title; group++)
        for (const option *o = group->options; o->name; o++)
            if (o->commands & c->id)
                fprintf(out, " %s", o->name);
    fputs("'\n", out);
}

void completion_tables(FILE *out)
{
    put_names(out, "looks", lg_lut_builtin_name);
    put_names(out, "models", lg_model_builtin_name);

    fprintf(out, "    local command=%s commands='", grade_command.name);
    for (const command *const *c = commands + 1; *c; c++)
        fprintf(out, " %s", (*c)->name);

    fputs("'\n    local -A options=(\n", out);
    for (const command *const *c = commands; *c; c++)
        put_options(out, *c);

    fputs("    )\n    local -A values=(\n", out);
    for (const option_group *group = option_groups; group->title; group++)
        for (const option *o = group->options; o->name; o++)
            if (o->value)
                fprintf(out, "        [%s]='%s'\n", o->name, option_value(o));
    fputs("    )\n", out);
}
