/* Contact sheets. */
#include <math.h>

#include "draw/canvas.h"
#include "draw/draw.h"
#include "draw/short_names.h"
#include "lut/content.h"

enum {
    GAP = 10,
    NARROWEST_LABEL = 120,
    LABEL_WIDTH_IF_LONG = 200, /* where the picture is narrower, as an upright one is */
    MOST_LINES = 2,
    DIGIT_WIDTH = 10
};

/* The tiles are all graded before any is placed, since only then is it known which files are LUTs.
 * The first is the picture without one. */
typedef struct sheet {
    run *run;
    const thumbnail *thumbnail;
    const loaded_look *look;
    int count;
    cairo_t **tiles;
    const char **names; /* within the folder */
    int label_width, number_width;
} sheet;

static void add_tile(sheet *s, const color_list *pixels, const char *name)
{
    const thumbnail *t = s->thumbnail;
    s->names[s->count] = name;
    s->tiles[s->count] = canvas_create(t->width, t->height);
    canvas_put_colors(s->tiles[s->count++], pixels, 0, 0, t->width, t->height);
}

static bool add_first_tile(sheet *s, lg_error *error)
{
    const loaded_look *l = s->look;
    color_list pixels = {0};
    const bool ok =
        l->count ? thumbnail_graded(&pixels, s->run, s->thumbnail, l, s->run->reporter, error)
                 : thumbnail_ungraded(&pixels, s->run, s->thumbnail, l, error);
    if (ok)
        add_tile(s, &pixels, l->count ? "the steps alone" : "original");
    colors_free(&pixels);
    return ok;
}

/* The LUT is one more step of the look, so it gets the space that grading would give it. */
static bool add_lut(sheet *s, const char *path, const char *name, lg_error *error)
{
    step_settings settings = s->look->settings->list.pack;
    settings.text = path;
    const lut_loader loader = {s->run->reporter, s->look->settings->lut_bits, .skips_photos = true};
    loaded_look with_it = *s->look;
    loaded_step *last = &with_it.steps[with_it.count++];
    *last = (loaded_step){.settings = &settings};
    color_list pixels = {0};
    const bool ok = content_from_file(&last->content, &settings, path, &loader, error) &&
                    (!last->content.look ||
                     thumbnail_graded(&pixels, s->run, s->thumbnail, &with_it, NULL, error));
    if (ok && last->content.look)
        add_tile(s, &pixels, name);
    colors_free(&pixels);
    lg_look_destroy(last->content.look);
    return ok;
}

static void add_luts(sheet *s, const file_list *luts, sheet_contents *contents)
{
    const reporter *to = s->run->reporter;
    const progress bar = progress_start("LUTs");
    for (int i = 0; i < luts->count; i++) {
        lg_error error;
        if (!add_lut(s, luts->paths[i], luts->paths[i] + luts->prefix, &error)) {
            report_error(to, "%s", error.message);
            contents->failed++;
        }
        report_progress(to, &bar, i + 1, (i + 1.0) / luts->count);
    }
    report_progress_end(to);
    contents->shown = s->count - 1;
}

static int count_lines(void *context, const char *label)
{
    const sheet *s = context;
    PangoLayout *text = canvas_lay_out(s->tiles[0], label, s->label_width - s->number_width);
    const int lines = pango_layout_get_line_count(text);
    g_object_unref(text);
    return lines;
}

/* Returns the most lines that a label takes. */
static int make_labels(sheet *s, short_names *names)
{
    s->number_width = DIGIT_WIDTH * snprintf(NULL, 0, "%d", s->count - 1) + GAP / 2;
    s->label_width = MAX(s->thumbnail->width, NARROWEST_LABEL);
    int lines = 1;
    for (int i = 1; i < s->count && lines == 1; i++)
        lines = count_lines(s, s->names[i]);
    if (lines > 1)
        s->label_width = MAX(s->label_width, LABEL_WIDTH_IF_LONG);
    *names = shorten_names(s->names + 1, s->count - 1, MOST_LINES, count_lines, s);
    lines = 1;
    for (char **label = names->labels; *label; label++)
        lines = MAX(lines, count_lines(s, *label));
    return MIN(lines, MOST_LINES + 1); /* for names that part at many places */
}

static void draw_tile(const sheet *s, cairo_t *canvas, int index, const char *label, int x, int y,
                      int lines)
{
    cairo_set_source_surface(canvas, cairo_get_target(s->tiles[index]), x, y);
    cairo_paint(canvas);
    y += s->thumbnail->height;
    if (!index) {
        canvas_label(canvas, label, x, y, s->label_width);
        return;
    }
    char digits[16];
    snprintf(digits, sizeof digits, "%d", index);
    PangoLayout *number = canvas_lay_out(canvas, digits, s->label_width),
                *name = canvas_lay_out(canvas, label, s->label_width - s->number_width);
    pango_attr_list_insert(pango_layout_get_attributes(number),
                           pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    canvas_show_text(canvas, number, x, y, 1);
    canvas_show_text(canvas, name, x + s->number_width, y, lines);
    g_object_unref(number);
    g_object_unref(name);
}

static void draw_caption(const sheet *s, cairo_t *canvas, const char *shared, int y, int width)
{
    const step_settings *pack = &s->look->settings->list.pack;
    GString *caption = g_string_new(pack->text);
    if (pack->invert)
        g_string_append(caption, ", inverted");
    if (pack->strength < 1)
        g_string_append_printf(caption, ", at %.3g%%", 100 * pack->strength);
    if (*shared)
        g_string_append_printf(caption, ".   In every name: %s", shared);
    canvas_label(canvas, caption->str, GAP, y, width - 2 * GAP);
    g_string_free(caption, true);
}

static cairo_t *draw_tiles(const sheet *s, const short_names *names, int lines)
{
    const int width = s->label_width + GAP,
              height = s->thumbnail->height + LABEL_HEIGHT + (lines - 1) * LINE_HEIGHT + GAP / 2;
    /* About as wide as a screen is, and with no more columns than its rows need. */
    const int rows = (s->count - 1) / (int)ceil(sqrt(1.5 * s->count * height / width)) + 1,
              columns = (s->count - 1) / rows + 1;
    cairo_t *canvas = canvas_create(GAP + columns * width, GAP + rows * height + LABEL_HEIGHT);
    for (int i = 0; i < s->count; i++)
        draw_tile(s, canvas, i, i ? names->labels[i - 1] : s->names[0], GAP + i % columns * width,
                  GAP + i / columns * height, lines);
    draw_caption(s, canvas, names->shared, GAP / 2 + rows * height, GAP + columns * width);
    return canvas;
}

static cJSON *list_tiles(const sheet *s, const short_names *names, size_t prefix)
{
    cJSON *list = cJSON_CreateArray();
    for (int i = 1; i < s->count; i++) {
        cJSON *tile = json_append_object(list);
        cJSON_AddNumberToObject(tile, "number", i);
        json_add_text(tile, "label", names->labels[i - 1]);
        json_add_text(tile, "file", s->names[i] - prefix);
    }
    return list;
}

bool draw_sheet(run *r, const thumbnail *t, const loaded_look *l, const file_list *luts,
                const destination *to, sheet_contents *contents, lg_error *error)
{
    sheet s = {r, t, l, .tiles = g_new(cairo_t *, luts->count + 1),
               .names = g_new(const char *, luts->count + 1)};
    cairo_t *canvas = NULL;
    const bool ok = add_first_tile(&s, error);
    if (ok)
        add_luts(&s, luts, contents);
    if (contents->shown) {
        short_names names;
        const int lines = make_labels(&s, &names);
        contents->tiles = list_tiles(&s, &names, luts->prefix);
        canvas = draw_tiles(&s, &names, lines);
        short_names_free(&names);
    }
    for (int i = 0; i < s.count; i++)
        canvas_discard(s.tiles[i]);
    g_free(s.tiles);
    g_free(s.names);
    return canvas ? canvas_finish(canvas, to, error) : ok;
}
