#include "lut/save.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "photo/picture_file.h"

#define HALD_FEATURES (STORES_LOSSLESSLY | STORES_U16)

static int hald_level(int size)
{
    return (int)lround(sqrt(size));
}

bool lut_output_format(const char *path, int size, lg_lut_format *format, lg_error *error)
{
    const char *dot = strrchr(path, '.');
    if (dot && strcasecmp(dot, ".cube") == 0)
        *format = LG_LUT_CUBE;
    else if (dot && strcasecmp(dot, ".3dl") == 0)
        *format = LG_LUT_3DL;
    else if (format_stores(photo_format_of_name(path), HALD_FEATURES))
        *format = LG_LUT_HALD;
    else
        return fail(error,
                    "%s: the extension picks the format; use .cube, .3dl, or %s for a Hald image",
                    path, list_photo_formats(LIST_EXTENSIONS, HALD_FEATURES).text);
    if (*format == LG_LUT_HALD && hald_level(size) * hald_level(size) != size)
        return fail(error, "--size %d: a Hald image needs a square, such as 36, 64 or 144", size);
    return true;
}

static int write_to_file(void *file, const void *data, size_t size)
{
    return fwrite(data, 1, size, file) != size;
}

static bool save_text(const lg_lut *lut, lg_lut_format format, const destination *to,
                      lg_error *error)
{
    temp_output out;
    if (!temp_output_open(&out, to, error))
        return false;
    FILE *file = fopen(out.path, "we");
    const bool written = file && lg_lut_write(lut, format, write_to_file, file, error) == LG_OK;
    if (file && fclose(file) == 0 && written)
        return temp_output_commit(&out, error);
    set_error(error, "%s: cannot write it: %s", to->name, strerror(errno));
    temp_output_abandon(&out);
    return false;
}

/* In 16 bits, which other tools read in PNG and TIFF alike. */
static bool save_hald(const color_list *nodes, int side, const destination *to, lg_error *error)
{
    const lg_format format = rgb_format(LG_SAMPLE_U16, false);
    picture image;
    if (!picture_create(&image, &format, side, side, error))
        return false;
    for (int y = 0; y < side; y++) {
        uint16_t *row = (uint16_t *)image_row(&image.image, 0, y);
        for (int i = 0; i < 3 * side; i++)
            row[i] = (uint16_t)lroundf(
                65535 * fminf(fmaxf(nodes->rgb[(size_t)y * side + i / 3][i % 3], 0), 1));
    }
    const bool ok = picture_write(&image, to, error);
    picture_free(&image);
    return ok;
}

bool save_lut(const color_list *nodes, int size, const destination *to, lg_error *error)
{
    lg_lut_format format;
    if (!lut_output_format(to->name, size, &format, error))
        return false;
    if (format == LG_LUT_HALD)
        return save_hald(nodes, size * hald_level(size), to, error);
    const lg_table table = {sizeof table, 3, {size, size, size}, .values = *nodes->rgb};
    lg_lut *lut;
    const bool ok =
        lg_lut_create(NULL, &table, &lut, error) == LG_OK && save_text(lut, format, to, error);
    lg_lut_destroy(lut);
    return ok;
}
