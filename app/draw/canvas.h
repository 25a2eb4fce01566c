/* A picture to draw on. This folder is the only code that includes cairo. */
#ifndef APP_DRAW_CANVAS_H
#define APP_DRAW_CANVAS_H

#include <cairo.h>

#include "base/temp_output.h"
#include "lut/colors.h"

enum {
    CANVAS_LARGEST_SIDE = 32767,
    LABEL_HEIGHT = 24
};

/* Neutral grey, so that nothing around a picture tints it. Any failure in drawing is reported
 * by canvas_finish. */
cairo_t *canvas_create(int width, int height);

/* Writes the file, and destroys the canvas either way. */
bool canvas_finish(cairo_t *canvas, const destination *to, lg_error *error);
void canvas_discard(cairo_t *canvas);

void canvas_put_colors(cairo_t *canvas, const color_list *pixels, int x, int y, int width,
                       int height);

/* One line in a box LABEL_HEIGHT high. Text too long for it loses its middle. */
void canvas_label(cairo_t *canvas, const char *text, int x, int y, int width);

#endif
