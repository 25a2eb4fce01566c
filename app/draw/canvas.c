#include "draw/canvas.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include <glib.h>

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
    cairo_select_font_face(canvas, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas, 13);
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

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* cairo gives up on the whole canvas if text is not UTF-8, or has one of Unicode's noncharacters.
 */
static char *make_drawable(const char *text)
{
    char *valid = g_utf8_make_valid(text, -1);
    GString *drawable = g_string_new("");
    for (const char *at = valid; *at; at += g_unichar_to_utf8(g_utf8_get_char(at), NULL)) {
        const gunichar c = g_utf8_get_char(at);
        const bool is_noncharacter = (c >= 0xfdd0 && c <= 0xfdef) || (c & 0xfffe) == 0xfffe;
        g_string_append_unichar(drawable, is_noncharacter ? 0xfffd : c);
    }
    g_free(valid);
    return g_string_free(drawable, false);
}

void canvas_label(cairo_t *canvas, const char *text, int x, int y, int width)
{
    char *whole = make_drawable(text);
    const int length = (int)strlen(whole);
    char shown[512];
    cairo_text_extents_t extents;
    for (int kept = length < 400 ? length : 400; kept >= 0; kept--) {
        int head = kept / 2, tail = length - (kept - head);
        while (kept < length && continues_character(whole[head]))
            head--;
        while (kept < length && continues_character(whole[tail]))
            tail++;
        snprintf(shown, sizeof shown, "%.*s%s%s", head, whole, kept < length ? "…" : "",
                 whole + tail);
        cairo_text_extents(canvas, shown, &extents);
        if (extents.x_advance <= width)
            break;
    }
    cairo_set_source_rgb(canvas, 0.88, 0.88, 0.88);
    cairo_move_to(canvas, x, y + LABEL_HEIGHT - 8);
    cairo_show_text(canvas, shown);
    g_free(whole);
}
