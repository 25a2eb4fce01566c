#include "common/hald.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIGNATURE_BYTES = 8,
    LARGEST_SIDE = 4096 /* 256 nodes */
};

typedef struct reading {
    const char *path;
    lg_error *error;
} reading;

static lg_status fail(const reading *r, lg_status status, const char *reason)
{
    snprintf(r->error->message, sizeof r->error->message, "%s: %s", r->path, reason);
    return r->error->status = status;
}

static void on_error(png_structp png, const char *reason)
{
    fail(png_get_error_ptr(png), LG_ERROR_DATA, reason);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *reason)
{
    (void)png, (void)reason;
}

/* Rows are 16-bit RGB, big-endian. */
static lg_status make_lut(const reading *r, png_bytepp rows, int width, int height, lg_lut **lut)
{
    float *rgb = calloc((size_t)width * height, sizeof(float[3])), *value = rgb;
    if (!rgb)
        return fail(r, LG_ERROR_MEMORY, "out of memory");
    for (int y = 0; y < height; y++)
        for (int i = 0; i < 3 * width; i++)
            *value++ = (float)(rows[y][2 * i] << 8 | rows[y][2 * i + 1]) / 65535;
    const lg_status status = lg_lut_read_pixels(rgb, width, height, r->path, lut, r->error);
    free(rgb);
    return status;
}

static lg_status decode(const reading *r, png_structp png, png_infop info, FILE *file, lg_lut **lut)
{
    if (setjmp(png_jmpbuf(png)))
        return LG_ERROR_DATA;
    png_init_io(png, file);
    png_set_sig_bytes(png, SIGNATURE_BYTES);
    png_set_user_limits(png, LARGEST_SIDE, LARGEST_SIDE);
    png_read_png(png, info,
                 PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB |
                     PNG_TRANSFORM_STRIP_ALPHA,
                 NULL);
    return make_lut(r, png_get_rows(png, info), (int)png_get_image_width(png, info),
                    (int)png_get_image_height(png, info), lut);
}

static lg_status read_file(reading *r, FILE *file, lg_lut **lut)
{
    png_byte signature[SIGNATURE_BYTES];
    if (fread(signature, sizeof signature, 1, file) != 1 ||
        png_sig_cmp(signature, 0, sizeof signature) != 0)
        return fail(r, LG_ERROR_UNAVAILABLE,
                    "the only pictures read here are PNGs, but lutgrade bake can make it a .cube");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, r, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const lg_status status =
        info ? decode(r, png, info, file, lut) : fail(r, LG_ERROR_MEMORY, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

lg_status hald_read(const char *path, lg_lut **lut, lg_error *error)
{
    reading r = {path, error};
    *lut = NULL;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(&r, LG_ERROR_FILE, "it cannot be opened");
    const lg_status status = read_file(&r, file, lut);
    fclose(file);
    return status;
}
