#include <lutgrade/lut.h>

#include "commands/commands.h"
#include "manual/parts.h"

/* Keeps roff from taking the text as a request, or setting its hyphens as anything else. */
static void put_text(FILE *out, const char *before, const char *text, const char *after)
{
    fprintf(out, "%s\\&", before);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", out);
        else if (*text == '\\')
            fputs("\\e", out);
        else if (*text == '|')
            fputs("|\\:", out); /* a long list of choices may break here */
        else
            fputc(*text, out);
    }
    fputs(after, out);
}

void man_title(FILE *out)
{
    fprintf(out, ".TH LUTGRADE 1 \"\" \"lutgrade %s\" \"User Commands\"\n", lg_version());
}

void man_synopsis(FILE *out)
{
    for (const command *const *c = commands; *c; c++) {
        put_text(out, ".TP\n\\fBlutgrade\\fR ", (*c)->usage, "\n");
        put_text(out, "", (*c)->summary, "\n");
    }
}

static void put_option(FILE *out, const option *o)
{
    put_text(out, ".TP\n\\fB", o->name, "\\fR");
    put_text(out, " \\fI", o->value ? option_value(o) : "", "\\fR\n");
    put_text(out, "", o->help, "\n");
    if (o->commands == EVERY_COMMAND)
        return;
    const char *before = ".br\n(";
    for (const command *const *c = commands; *c; c++) {
        if (o->commands & (*c)->id) {
            put_text(out, before, (*c)->name, "");
            before = ", ";
        }
    }
    fputs(")\n", out);
}

void man_options(FILE *out)
{
    for (const option_group *group = option_groups; group->title; group++) {
        put_text(out, ".SS ", group->title, "\n");
        for (const option *o = group->options; o->name; o++)
            put_option(out, o);
    }
}

void man_looks(FILE *out)
{
    for (int i = 0; lg_lut_builtin_name(i); i++) {
        put_text(out, ".TP\n.B ", lg_lut_builtin_name(i), "\n");
        put_text(out, "", lg_lut_builtin_summary(i), "\n");
    }
}

void man_examples(FILE *out)
{
    for (const command *const *c = commands; *c; c++)
        put_text(out, ".PP\n.EX\n", (*c)->examples, ".EE\n");
}
