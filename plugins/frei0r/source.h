/* The look that the file parameter names. MLT makes an instance for each of its threads, so
 * instances share sources: a file is read once, and a bad one is logged once. */
#ifndef FREI0R_SOURCE_H
#define FREI0R_SOURCE_H

#include <stdbool.h>

#include <lutgrade/lutgrade.h>

typedef struct source source;

/* Gives the same source for as long as it is open and its file is unchanged. A file comes before
 * a built-in of that name. NULL only if memory has run out. */
source *source_open(const char *name);

/* Accepts NULL. */
void source_close(source *s);

const char *source_name(const source *s);
bool source_has_model(const source *s);

/* A new plan for 8-bit RGBA, or NULL if `s` is NULL or bad. */
lg_plan *source_plan(source *s, double strength, lg_interpolation interpolation);

#endif
