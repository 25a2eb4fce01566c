/* What --scale asks for. */
#ifndef APP_RENDER_SIZE_H
#define APP_RENDER_SIZE_H

#include <stdbool.h>

/* A fraction, or else a box to fit within. Zeros keep the size. */
typedef struct scale_settings {
    double fraction;
    int width, height;
} scale_settings;

/* A picture as it is stored, and how it is shown. */
typedef struct shown_size {
    int width, height;
    double aspect; /* of a pixel */
    bool is_on_its_side;
} shown_size;

static inline bool scale_is_given(const scale_settings *s)
{
    return s->fraction > 0 || s->width > 0;
}

/* Changes the stored size, to multiples of `unit`. False if it stays as it is. */
bool scale_size(const scale_settings *s, int unit, shown_size *size);

#endif
