#include "draw/canvas.h"

#include <stdint.h>

#include "photo/picture_file.h"

cairo_t *canvas_create(int width, int height)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *canvas = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_source_rgb(canvas, 0.13, 0.13, 0.13);
    cairo_paint(canvas);

    cairo_font_options_t *font = cairo_font_options_create();
    cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas, font);
    cairo_font_options_destroy(font);
    return canvas;
}

void canvas_discard(cairo_t *canvas)
{
    cairo_destroy(canvas);
}

static uint32_t *row_of(cairo_surface_t *surface, int y)
{
    return (uint32_t *)(cairo_image_surface_get_data(surface) +
                        (ptrdiff_t)y * cairo_image_surface_get_stride(surface));
}

bool canvas_finish(cairo_t *canvas, const destination *to, lg_error *error)
{
    static const lg_format bytes = {sizeof bytes, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8};
    cairo_surface_t *surface = cairo_get_target(canvas);
    cairo_surface_flush(surface);
    picture p;
    bool ok = cairo_status(canvas) == CAIRO_STATUS_SUCCESS ||
              fail(error, "%s: cannot draw it: %s", to->name,
                   cairo_status_to_string(cairo_status(canvas)));
    if (ok && (ok = picture_create(&p, &bytes, cairo_image_surface_get_width(surface),
                                   cairo_image_surface_get_height(surface), error))) {
        for (int y = 0; y < p.image.height; y++) {
            uint8_t *row = image_row(&p.image, 0, y);
            const uint32_t *from = row_of(surface, y);
            for (int i = 0; i < 3 * p.image.width; i++)
                row[i] = (uint8_t)(from[i / 3] >> (16 - 8 * (i % 3)));
        }
        ok = picture_write(&p, to, error);
        picture_free(&p);
    }
    cairo_destroy(canvas);
    return ok;
}

void canvas_put_colors(cairo_t *canvas, const color_list *pixels, int x, int y, int width,
                       int height)
{
    if (cairo_status(canvas) != CAIRO_STATUS_SUCCESS)
        return;
    cairo_surface_t *surface = cairo_get_target(canvas);
    cairo_surface_flush(surface);
    for (int row = 0; row < height; row++) {
        uint32_t *to = row_of(surface, y + row) + x;
        for (int column = 0; column < width; column++) {
            const float *rgb = pixels->rgb[(size_t)row * width + column];
            to[column] = 0;
            for (int c = 0; c < 3; c++)
                to[column] =
                    to[column] << 8 |
                    (rgb[c] >= 1  ? 255
                     : rgb[c] > 0 ? (uint32_t)(255 * rgb[c] + 0.5f)
                                  : 0); /* NOLINT(bugprone-incorrect-roundings): positive */
        }
    }
    cairo_surface_mark_dirty(surface);
}

PangoLayout *canvas_lay_out(cairo_t *canvas, const char *text, int width)
{
    PangoLayout *layout = pango_cairo_create_layout(canvas);
    PangoFontDescription *font = pango_font_description_from_string("sans-serif 13px");
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(layout, MAX(width, 1) * PANGO_SCALE);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_single_paragraph_mode(layout, true); /* a file's name may hold a newline */

    char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_text(layout, valid, -1);
    g_free(valid);
    /* A hyphen at a break would read as part of the name. */
    PangoAttrList *style = pango_attr_list_new();
    pango_attr_list_insert(style, pango_attr_insert_hyphens_new(false));
    pango_layout_set_attributes(layout, style);
    pango_attr_list_unref(style);
    return layout;
}

/* Line by line, since the fonts of some scripts are much taller than others. */
void canvas_show_text(cairo_t *canvas, PangoLayout *text, int x, int y, int lines)
{
    pango_layout_set_height(text, -lines);
    pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_MIDDLE);
    cairo_set_source_rgb(canvas, 0.88, 0.88, 0.88);
    for (int i = 0; i < MIN(pango_layout_get_line_count(text), lines); i++) {
        cairo_move_to(canvas, x, y + LABEL_HEIGHT - 8 + i * LINE_HEIGHT);
        pango_cairo_show_layout_line(canvas, pango_layout_get_line_readonly(text, i));
    }
}

void canvas_label(cairo_t *canvas, const char *text, int x, int y, int width)
{
    PangoLayout *layout = canvas_lay_out(canvas, text, width);
    canvas_show_text(canvas, layout, x, y, 1);
    g_object_unref(layout);
}
