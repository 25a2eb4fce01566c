/* Names with a place for a frame's number, as in shot.%04d.exr or shot.####.exr. */
#ifndef APP_BASE_PATTERN_H
#define APP_BASE_PATTERN_H

#include <limits.h>
#include <stdbool.h>

enum {
    HIGHEST_FRAME_NUMBER = 999999999
};

typedef struct name_pattern {
    const char *text; /* borrowed */
    int start, end;   /* of the place within it */
    int digits;       /* the fewest */
} name_pattern;

/* Takes the last %d, %0Nd or run of # in the file's name. False if there is none. */
bool pattern_parse(const char *path, name_pattern *p);

typedef struct frame_path {
    char text[PATH_MAX + 16];
} frame_path;
frame_path pattern_path(const name_pattern *p, int number);

/* "." if it names none. */
frame_path pattern_folder(const name_pattern *p);

/* The number for which the pattern gives exactly this name, which has no folder; or -1. */
int pattern_number(const name_pattern *p, const char *name);

#endif
