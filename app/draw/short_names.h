/* Shortens the names of a set of files, and keeps what tells them apart. */
#ifndef APP_DRAW_SHORT_NAMES_H
#define APP_DRAW_SHORT_NAMES_H

#include <stdbool.h>

/* How many lines a label would take. */
typedef int line_counter(void *context, const char *label);

/* In UTF-8. An ellipsis stands for each cut, but for the ends that all the names share. */
typedef struct short_names {
    char **labels; /* ends with NULL */
    char *shared;  /* what was cut from every name but its extension, or "" */
} short_names;

/* If any name takes more than one line, all lose what they share. One that still takes more than
 * `most_lines` then loses its commonest words, except those at which it parts from another name.
 * Names that begin alike must be next to each other, as they are once sorted. */
short_names shorten_names(const char *const *paths, int count, int most_lines,
                          line_counter *count_lines, void *context);
void short_names_free(short_names *s);

#endif
