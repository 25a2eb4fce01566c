/* The before-and-after split. */
#include <string.h>

#include "draw/canvas.h"
#include "draw/draw.h"

enum {
    GAP = 10
};

bool draw_split(run *r, const thumbnail *t, const loaded_look *l, const destination *to,
                lg_error *error)
{
    color_list before = {0}, pixels = {0};
    bool ok = thumbnail_ungraded(&before, r, t, l, error) &&
              thumbnail_graded(&pixels, r, t, l, r->reporter, error);
    if (ok) {
        const int half = t->width / 2;
        for (size_t row = 0; row < pixels.count; row += t->width)
            memcpy(pixels.rgb + row, before.rgb + row, half * sizeof *pixels.rgb);
        cairo_t *canvas = canvas_create(t->width, t->height + LABEL_HEIGHT);
        canvas_put_colors(canvas, &pixels, 0, 0, t->width, t->height);
        canvas_label(canvas, "before", GAP, t->height, half - GAP);
        canvas_label(canvas, "after", half + GAP, t->height, half - GAP);
        cairo_rectangle(canvas, half, 0, 1, t->height + LABEL_HEIGHT);
        cairo_fill(canvas);
        ok = canvas_finish(canvas, to, error);
    }
    colors_free(&before);
    colors_free(&pixels);
    return ok;
}
