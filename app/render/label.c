#include "render/label.h"

#include <math.h>

#include <pango/pangocairo.h>

#define LETTER_SIZE 0.74 /* of the box's height, which leaves room for accents and descenders */
#define PADDING 0.3      /* likewise, at either end */

struct typesetter {
    PangoFontMap *fonts;
    PangoLayout *layout;
    PangoFontDescription *font;
};

typesetter *typesetter_open(void)
{
    typesetter *t = g_new(typesetter, 1);
    t->fonts = pango_cairo_font_map_new();
    t->font = pango_font_description_from_string("Monospace Bold"); /* so that digits stand still */
    PangoContext *context = pango_font_map_create_context(t->fonts);
    t->layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_single_paragraph_mode(t->layout, true);
    pango_layout_set_auto_dir(t->layout, false);
    pango_layout_set_ellipsize(t->layout, PANGO_ELLIPSIZE_MIDDLE);
    return t;
}

void typesetter_close(typesetter *t)
{
    if (!t)
        return;
    g_object_unref(t->layout);
    g_object_unref(t->fonts);
    pango_font_description_free(t->font);
    g_free(t);
}

static void lay_out(const typesetter *t, const char *text, label_box box, int *width, int *height)
{
    const double room = box.widest * box.pixel_aspect - 2 * PADDING * box.height;
    char *valid = g_utf8_make_valid(text, -1);
    pango_font_description_set_absolute_size(t->font, LETTER_SIZE * box.height * PANGO_SCALE);
    pango_layout_set_font_description(t->layout, t->font);
    pango_layout_set_width(t->layout, (int)fmax(room, 1) * PANGO_SCALE);
    pango_layout_set_text(t->layout, valid, -1);
    pango_layout_get_pixel_size(t->layout, width, height);
    g_free(valid);
}

bool label_set(text_label *l, typesetter *t, const char *text, label_box box, lg_error *error)
{
    int width, height;
    lay_out(t, text, box, &width, &height);
    l->width =
        (int)fmin((width + 2 * PADDING * box.height) / box.pixel_aspect + 1, box.widest) & ~1;
    l->height = box.height & ~1;
    l->stride = cairo_format_stride_for_width(CAIRO_FORMAT_A8, l->width);
    l->ink.size = 0;
    uint8_t *ink = buffer_reserve(&l->ink, (size_t)l->stride * l->height);
    if (!ink)
        return fail(error, "out of memory");
    memset(ink, 0, l->ink.size = (size_t)l->stride * l->height);

    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(ink, CAIRO_FORMAT_A8, l->width, l->height, l->stride);
    cairo_t *pen = cairo_create(surface);
    cairo_scale(pen, 1 / box.pixel_aspect, 1);
    cairo_move_to(pen, round(PADDING * box.height), round((l->height - height) / 2.0));
    pango_cairo_show_layout(pen, t->layout);
    const cairo_status_t status = cairo_status(pen);
    cairo_destroy(pen);
    cairo_surface_destroy(surface);
    return status == CAIRO_STATUS_SUCCESS ||
           fail(error, "cannot draw text: %s", cairo_status_to_string(status));
}
