/* One instance of the plug-in. Any thread may make any call at any time: MLT grades slices of a
 * frame on one instance at once, whatever frei0r promises. */
#ifndef FREI0R_FILTER_H
#define FREI0R_FILTER_H

#include <lutgrade/lutgrade.h>

typedef struct filter filter;

/* NULL if memory has run out. It starts with no file, at full strength. */
filter *filter_create(int width, int height);
void filter_destroy(filter *f);

/* Hosts repeat these for every frame, and they are cheap if nothing has changed. A file that has
 * changed on disk is read again. */
void filter_set_file(filter *f, const char *name);
void filter_set_strength(filter *f, double strength);
void filter_set_interpolation(filter *f, const char *name);

/* Each string lasts until it is next set. */
typedef struct filter_settings {
    const char *file, *interpolation;
    double strength;
} filter_settings;

filter_settings filter_get(filter *f);

/* Grades dense RGBA, or copies it if there is no look. `time` is in any unit. */
void filter_grade(filter *f, double time, const void *in, void *out);

#endif
