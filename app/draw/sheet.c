/* Contact sheets, and the before-and-after split. */
#include <math.h>
#include <string.h>

#include "draw/canvas.h"
#include "draw/draw.h"
#include "lut/load.h"

enum {
    GAP = 10,
    NARROWEST_CELL = 120 /* room for a label */
};

static bool copy_pixels(color_list *copy, const thumbnail *t, lg_error *error)
{
    if (!colors_create(copy, t->pixels.count, error))
        return false;
    memcpy(copy->rgb, t->pixels.rgb, copy->count * sizeof *copy->rgb);
    return true;
}

bool draw_split(run *r, const thumbnail *t, const destination *to, lg_error *error)
{
    color_list pixels;
    bool ok =
        copy_pixels(&pixels, t, error) && colors_render(&pixels, t->width, r, &t->look, error);
    if (ok) {
        const int half = t->width / 2;
        for (size_t row = 0; row < pixels.count; row += t->width)
            memcpy(pixels.rgb + row, t->pixels.rgb + row, half * sizeof *pixels.rgb);
        cairo_t *canvas = canvas_create(t->width, t->height + LABEL_HEIGHT);
        canvas_put_colors(canvas, &pixels, 0, 0, t->width, t->height);
        canvas_label(canvas, "before", GAP, t->height, half - GAP);
        canvas_label(canvas, "after", half + GAP, t->height, half - GAP);
        cairo_rectangle(canvas, half, 0, 1, t->height + LABEL_HEIGHT);
        cairo_fill(canvas);
        ok = canvas_finish(canvas, to, error);
    }
    colors_free(&pixels);
    return ok;
}

typedef struct sheet {
    cairo_t *canvas;
    const thumbnail *thumbnail;
    lut_loader loader;
    lg_plan_options how;
    int columns, cell_width, cell_height, filled;
} sheet;

static void add_cell(sheet *s, const color_list *pixels, const char *label)
{
    const int x = GAP + s->filled % s->columns * s->cell_width,
              y = GAP + s->filled / s->columns * s->cell_height;
    canvas_put_colors(s->canvas, pixels, x, y, s->thumbnail->width, s->thumbnail->height);
    canvas_label(s->canvas, label, x, y + s->thumbnail->height, s->cell_width - GAP);
    s->filled++;
}

static bool add_lut(sheet *s, const char *path, const char *label, lg_error *error)
{
    lg_lut *lut;
    color_list pixels = {0};
    const bool ok = load_if_lut(path, &s->loader, &lut, error) &&
                    (!lut || (copy_pixels(&pixels, s->thumbnail, error) &&
                              colors_look_up(&pixels, lut, &s->how, error)));
    if (ok && lut)
        add_cell(s, &pixels, label);
    colors_free(&pixels);
    lg_lut_destroy(lut);
    return ok;
}

bool draw_sheet(run *r, const thumbnail *t, const file_list *luts, const destination *to,
                sheet_counts *counts, lg_error *error)
{
    if (!colors_render(&t->pixels, t->width, r, &t->look, error))
        return false;
    const look_settings *settings = t->look.settings;
    const int count = luts->count;
    sheet s = {.thumbnail = t,
               .loader = {r->reporter, .bits = settings->lut_bits},
               .how = plan_options(r, settings, LG_DEVICE_CPU),
               .cell_width = GAP + (t->width > NARROWEST_CELL ? t->width : NARROWEST_CELL),
               .cell_height = t->height + LABEL_HEIGHT + GAP / 2};
    /* About as wide as a screen is. */
    s.columns = (int)fmin(ceil(sqrt(1.5 * (count + 1) * s.cell_height / s.cell_width)), count + 1);
    const int rows = count / s.columns + 1;
    s.columns = count / rows + 1;
    s.canvas = canvas_create(GAP + s.columns * s.cell_width, GAP + rows * s.cell_height);
    add_cell(&s, &t->pixels, settings->list.count ? "the steps alone" : "original");

    const progress bar = progress_start("LUTs");
    for (int i = 0; i < count; i++) {
        if (!add_lut(&s, luts->paths[i], luts->paths[i] + luts->prefix, error)) {
            report_error(r->reporter, "%s", error->message);
            counts->failed++;
        }
        report_progress(r->reporter, &bar, i + 1, (i + 1.0) / count);
    }
    report_progress_end(r->reporter);
    counts->shown = s.filled - 1;
    if (counts->shown)
        return canvas_finish(s.canvas, to, error);
    canvas_discard(s.canvas);
    return true;
}
