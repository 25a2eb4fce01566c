#include "lut/save.h"

#include <math.h>
#include <strings.h>

#include "base/path.h"
#include "photo/picture_file.h"

#define PICTURE_FEATURES (STORES_LOSSLESSLY | STORES_U16)

static int square_root(int size)
{
    return (int)lround(sqrt(size));
}

bool lut_output_choose(lut_output *out, const destination *to, lut_layout layout, int size,
                       lg_error *error)
{
    static const struct {
        const char *extension;
        lut_output output;
    } texts[] = {
        {".cube", {.format = LG_LUT_CUBE}},
        {".clf", {.is_clf = true}},
        {".3dl", {.format = LG_LUT_3DL, .usual_size = 17}}, /* FFmpeg reads no other size */
        {".vlt", {.format = LG_LUT_VLT, .usual_size = 17}}, /* nor do older cameras */
    };
    static const lut_output pictures[] = {[LAYOUT_HALD] = {.format = LG_LUT_HALD, 64},
                                          [LAYOUT_STRIP] = {.format = LG_LUT_STRIP, 32},
                                          [LAYOUT_TILES] = {.format = LG_LUT_TILES, 64}};
    const bool is_picture = format_stores(photo_format_of_name(to->name), PICTURE_FEATURES);
    *out = is_picture ? pictures[layout ? layout : LAYOUT_HALD] : (lut_output){0};
    for (int i = 0; i < COUNT(texts); i++)
        if (strcasecmp(extension_of(to->name), texts[i].extension) == 0)
            *out = texts[i].output;
    out->to = to;
    if (!out->format && !out->is_clf)
        return fail(error,
                    "%s: the extension picks the format; use .cube, .clf, .3dl, .vlt, or %s for a "
                    "picture",
                    to->name, list_photo_formats(LIST_EXTENSIONS, PICTURE_FEATURES).text);
    if (layout && !is_picture)
        return fail(error, "--layout is for a LUT that is a picture, and %s is not", to->name);
    if (is_picture && layout != LAYOUT_STRIP && square_root(size) * square_root(size) != size)
        return fail(error, "--size %d: this layout needs a square, such as 36, 64 or 144", size);
    return true;
}

static int add_to_buffer(void *opaque, const void *data, size_t size)
{
    buffer *file = opaque;
    buffer_add(file, (span){data, size});
    return file->failed;
}

/* Frees `file`, of which `status` says whether it is whole. */
static bool save_text(const destination *to, buffer *file, lg_status status, const lg_error *why,
                      lg_error *error)
{
    const bool ok = status == LG_OK ? destination_save(to, span_of(file), error)
                                    : fail(error, "%s: %s", to->name,
                                           file->failed ? "out of memory" : why->message);
    buffer_free(file);
    return ok;
}

bool save_clf(const destination *to, const lg_look *look, const lg_look_notes *notes,
              lg_error *error)
{
    buffer file = {0};
    lg_error why;
    return save_text(to, &file, lg_look_write_clf(look, notes, add_to_buffer, &file, &why), &why,
                     error);
}

/* A Hald image is the table in raster order. The others are its slices of equal blue. */
static size_t node_at(lg_lut_format format, int size, int width, int x, int y)
{
    if (format == LG_LUT_HALD)
        return (size_t)y * width + x;
    const size_t blue = (size_t)(y / size) * (width / size) + x / size;
    return (blue * size + y % size) * size + x % size;
}

/* Fills a list with the picture's pixels, as the inputs of their nodes. */
static void fill_inputs(const color_list *pixels, lg_lut_format format, int size, int width)
{
    for (size_t i = 0; i < pixels->count; i++) {
        size_t node = node_at(format, size, width, (int)(i % width), (int)(i / width));
        for (int c = 0; c < 3; c++, node /= size)
            pixels->rgb[i][c] = (float)(node % size) / (float)(size - 1);
    }
}

/* In 16 bits, which other tools read in PNG and TIFF alike. */
static bool save_picture(const lut_output *out, const lg_look *table, int size, lg_error *error)
{
    const lg_format format = rgb_format(LG_SAMPLE_U16, false);
    const int width = size * (out->format == LG_LUT_STRIP ? size : square_root(size));
    color_list pixels;
    picture image = {0};
    if (!colors_create(&pixels, (size_t)size * size * size, error))
        return false;
    fill_inputs(&pixels, out->format, size, width);
    bool ok = colors_grade(&pixels, table, NULL, error) &&
              picture_create(&image, &format, width, (int)(pixels.count / width), error);
    for (int y = 0; ok && y < image.image.height; y++) {
        uint16_t *sample = (uint16_t *)image_row(&image.image, 0, y);
        for (int x = 0; x < width; x++) {
            const float *rgb = pixels.rgb[(size_t)y * width + x];
            for (int c = 0; c < 3; c++)
                *sample++ = (uint16_t)lroundf(UINT16_MAX * fminf(fmaxf(rgb[c], 0), 1));
        }
    }
    ok = ok && picture_write(&image, out->to, error);
    picture_free(&image);
    colors_free(&pixels);
    return ok;
}

static bool save_table(const lut_output *out, lg_lut *lut, const lg_look_notes *notes,
                       lg_error *error)
{
    buffer file = {0};
    lg_error why;
    return lg_lut_set_notes(lut, notes, error) == LG_OK &&
           save_text(out->to, &file, lg_lut_write(lut, out->format, add_to_buffer, &file, &why),
                     &why, error);
}

bool save_lut(const lut_output *out, lg_lut *lut, const lg_look_notes *notes, lg_error *error)
{
    if (out->format == LG_LUT_CUBE || out->format == LG_LUT_3DL || out->format == LG_LUT_VLT)
        return save_table(out, lut, notes, error);
    lg_look *look = NULL;
    lg_lut_info info = {.struct_size = sizeof info};
    const bool ok = lg_lut_describe(lut, &info, error) == LG_OK && look_of_lut(lut, &look, error) &&
                    (out->is_clf ? save_clf(out->to, look, notes, error)
                                 : save_picture(out, look, info.size[0], error));
    lg_look_destroy(look);
    return ok;
}
