/* fill-in TEMPLATE OUTPUT: copies the template, with each line that names a part replaced by it. */
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "manual/parts.h"

static const struct {
    const char *line;
    part_writer *write;
} parts[] = {
    {"@TITLE@\n", man_title}, {"@SYNOPSIS@\n", man_synopsis}, {"@OPTIONS@\n", man_options},
    {"@LOOKS@\n", man_looks}, {"@EXAMPLES@\n", man_examples}, {"# @TABLES@\n", completion_tables},
};

static void copy_line(const char *line, FILE *out)
{
    for (int i = 0; i < COUNT(parts); i++) {
        if (strcmp(line, parts[i].line) == 0) {
            parts[i].write(out);
            return;
        }
    }
    fputs(line, out);
}

static FILE *must_open(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: fill-in TEMPLATE OUTPUT\n", stderr);
        return EXIT_USAGE;
    }
    FILE *in = must_open(argv[1], "r"), *out = must_open(argv[2], "w");
    for (char line[BUFSIZ]; fgets(line, sizeof line, in);)
        copy_line(line, out);
    const bool failed = ferror(in) || ferror(out);
    fclose(in);
    if (fclose(out) == 0 && !failed)
        return EXIT_SUCCESS;
    perror(argv[2]);
    return EXIT_FAILURE;
}
