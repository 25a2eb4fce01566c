/* Contact sheets, and the before-and-after split. */
#include <math.h>
#include <string.h>

#include "cli/progress.h"
#include "cli/report.h"
#include "draw/canvas.h"
#include "draw/draw.h"
#include "lut/load.h"

enum {
    GAP = 10,
    NARROWEST_CELL = 120 /* room for a label */
};

static bool copy_pixels(colour_list *copy, const thumbnail *t, lg_error *error)
{
    if (!colours_create(copy, t->pixels.count, error))
        return false;
    memcpy(copy->rgb, t->pixels.rgb, copy->count * sizeof *copy->rgb);
    return true;
}

bool draw_split(const thumbnail *t, const lg_look *look, const options *o, lg_error *error)
{
    colour_list pixels;
    bool ok =
        copy_pixels(&pixels, t, error) && colours_grade_picture(&pixels, t->width, look, o, error);
    if (ok) {
        const int half = t->width / 2;
        for (size_t row = 0; row < pixels.count; row += t->width)
            memcpy(pixels.rgb + row, t->pixels.rgb + row, half * sizeof *pixels.rgb);
        cairo_t *canvas = canvas_create(t->width, t->height + LABEL_HEIGHT);
        canvas_put_colours(canvas, &pixels, 0, 0, t->width, t->height);
        canvas_label(canvas, "before", GAP, t->height, half - GAP);
        canvas_label(canvas, "after", half + GAP, t->height, half - GAP);
        cairo_rectangle(canvas, half, 0, 1, t->height + LABEL_HEIGHT);
        cairo_fill(canvas);
        ok = canvas_finish(canvas, o, error);
    }
    colours_free(&pixels);
    return ok;
}

typedef struct sheet {
    cairo_t *canvas;
    const thumbnail *thumbnail;
    int columns, cell_width, cell_height, filled;
} sheet;

static void add_cell(sheet *s, const colour_list *pixels, const char *label)
{
    const int x = GAP + s->filled % s->columns * s->cell_width,
              y = GAP + s->filled / s->columns * s->cell_height;
    canvas_put_colours(s->canvas, pixels, x, y, s->thumbnail->width, s->thumbnail->height);
    canvas_label(s->canvas, label, x, y + s->thumbnail->height, s->cell_width - GAP);
    s->filled++;
}

static bool add_lut(sheet *s, const char *path, const char *label, const options *o,
                    lg_error *error)
{
    lg_lut *lut;
    colour_list pixels = {0};
    const bool ok =
        load_if_lut(path, o, &lut, error) && (!lut || (copy_pixels(&pixels, s->thumbnail, error) &&
                                                       colours_look_up(&pixels, lut, o, error)));
    if (ok && lut)
        add_cell(s, &pixels, label);
    colours_free(&pixels);
    lg_lut_destroy(lut);
    return ok;
}

bool draw_sheet(const thumbnail *t, const file_list *luts, const options *o, sheet_counts *counts,
                lg_error *error)
{
    const int count = luts->count;
    sheet s = {.thumbnail = t,
               .cell_width = GAP + (t->width > NARROWEST_CELL ? t->width : NARROWEST_CELL),
               .cell_height = t->height + LABEL_HEIGHT + GAP / 2};
    /* About as wide as a screen is. */
    s.columns = (int)fmin(ceil(sqrt(1.5 * (count + 1) * s.cell_height / s.cell_width)), count + 1);
    const int rows = count / s.columns + 1;
    s.columns = count / rows + 1;
    s.canvas = canvas_create(GAP + s.columns * s.cell_width, GAP + rows * s.cell_height);
    add_cell(&s, &t->pixels, o->look.count ? "the steps alone" : "original");

    progress bar = progress_start("LUTs");
    for (int i = 0; i < count; i++) {
        if (!add_lut(&s, luts->paths[i], luts->paths[i] + luts->prefix, o, error)) {
            report_error("%s", error->message);
            counts->failed++;
        }
        progress_update(&bar, i + 1, (i + 1.0) / count);
    }
    progress_finish();
    counts->shown = s.filled - 1;
    if (counts->shown)
        return canvas_finish(s.canvas, o, error);
    canvas_discard(s.canvas);
    return fail(error,
                counts->failed ? "%s: none of its LUTs could be read"
                               : "%s holds no .cube, .3dl, .csp, .spi1d, .spi3d or Hald file",
                o->lut.folder);
}
