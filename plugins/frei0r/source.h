/* The look that the file parameter names. MLT makes an instance for each of its threads, so
 * instances share sources: a file is read once, and a bad one is logged once. */
#ifndef FREI0R_SOURCE_H
#define FREI0R_SOURCE_H

#include "common/grader.h"

typedef struct source source;

/* Gives the same source for as long as it is open and its file is unchanged. A file comes before
 * a built-in of that name. NULL only if memory has run out. */
source *source_open(const char *name);

/* Accepts NULL. */
void source_close(source *s);

const char *source_name(const source *s);

/* Sets a grader for 8-bit RGBA, or clears it if `s` is NULL or bad. */
void source_plan(source *s, double strength, lg_interpolation interpolation, grader *g);

#endif
