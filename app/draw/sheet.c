/* Contact sheets, and the before-and-after split. */
#include <math.h>
#include <string.h>

#include "draw/canvas.h"
#include "draw/draw.h"
#include "lut/content.h"

enum {
    GAP = 10,
    NARROWEST_CELL = 120 /* room for a label */
};

/* A copy of the thumbnail's pixels through a look. `messages` may be NULL. */
static bool graded_copy(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                        const look_input *input, const reporter *messages, lg_error *error)
{
    resolved_look resolved;
    lg_error why;
    bool ok = (look_resolve(l, input, &resolved, &why) ||
               fail(error, "%s: %s", input->path, why.message)) &&
              colors_create(copy, t->pixels.count, error);
    if (ok) {
        memcpy(copy->rgb, t->pixels.rgb, copy->count * sizeof *copy->rgb);
        ok = colors_render(copy, t->width, r, &resolved, error);
    }
    if (ok && messages)
        resolved_look_report(&resolved, input->path, messages);
    resolved_look_free(&resolved);
    return ok;
}

/* The picture as a player would show it, which leaves log flat. */
static bool ungraded_copy(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                          lg_error *error)
{
    const look_settings settings = {.in_spaces = l->settings->in_spaces};
    look_input input = t->input;
    input.output = OUTPUT_PLAIN_SDR;
    return graded_copy(copy, r, t, &(loaded_look){.settings = &settings}, &input, NULL, error);
}

bool draw_split(run *r, const thumbnail *t, const loaded_look *l, const destination *to,
                lg_error *error)
{
    color_list before = {0}, pixels = {0};
    bool ok = ungraded_copy(&before, r, t, l, error) &&
              graded_copy(&pixels, r, t, l, &t->input, r->reporter, error);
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

typedef struct sheet {
    cairo_t *canvas;
    const thumbnail *thumbnail;
    run *run;
    const loaded_look *look;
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

/* The LUT is one more step of the look, so it gets the space that grading would give it. */
static bool add_lut(sheet *s, const char *path, const char *label, lg_error *error)
{
    const step_settings settings = {STEP_LUT, path, .strength = 1};
    const lut_loader loader = {s->run->reporter, s->look->settings->lut_bits, .skips_photos = true};
    loaded_look with_it = *s->look;
    loaded_step *last = &with_it.steps[with_it.count++];
    *last = (loaded_step){.settings = &settings};
    color_list pixels = {0};
    const bool ok = content_from_file(&last->content, &settings, path, &loader, error) &&
                    (!last->content.look || graded_copy(&pixels, s->run, s->thumbnail, &with_it,
                                                        &s->thumbnail->input, NULL, error));
    if (ok && last->content.look)
        add_cell(s, &pixels, label);
    colors_free(&pixels);
    lg_look_destroy(last->content.look);
    return ok;
}

bool draw_sheet(run *r, const thumbnail *t, const loaded_look *l, const file_list *luts,
                const destination *to, sheet_counts *counts, lg_error *error)
{
    color_list first = {0};
    if (l->count ? !graded_copy(&first, r, t, l, &t->input, r->reporter, error)
                 : !ungraded_copy(&first, r, t, l, error)) {
        colors_free(&first);
        return false;
    }
    const int count = luts->count;
    sheet s = {.thumbnail = t,
               .run = r,
               .look = l,
               .cell_width = GAP + (t->width > NARROWEST_CELL ? t->width : NARROWEST_CELL),
               .cell_height = t->height + LABEL_HEIGHT + GAP / 2};
    /* About as wide as a screen is. */
    s.columns = (int)fmin(ceil(sqrt(1.5 * (count + 1) * s.cell_height / s.cell_width)), count + 1);
    const int rows = count / s.columns + 1;
    s.columns = count / rows + 1;
    s.canvas = canvas_create(GAP + s.columns * s.cell_width, GAP + rows * s.cell_height);
    add_cell(&s, &first, l->count ? "the steps alone" : "original");
    colors_free(&first);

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
