/* Tables as pictures. A Hald image or tiles of n = L * L nodes are L * L * L pixels square, and a
 * strip is n * n by n. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/lut.h"

/* A Hald image is the table in raster order. The others are its slices of equal blue, `across` to a
 * row. */
static void untile(const float *rgb, int n, int across, float *values)
{
    for (int blue = 0; blue < n; blue++) {
        for (int green = 0; green < n; green++, values += 3 * n) {
            const size_t x = (size_t)(blue % across) * n, y = (size_t)(blue / across) * n + green;
            memcpy(values, rgb + 3 * (y * n * across + x), sizeof(float[3]) * n);
        }
    }
}

/* Reading the wrong layout gives jumps along green and blue. Along red both layouts agree. */
static double roughness(const float *values, int n)
{
    const size_t green = 3 * (size_t)n, blue = green * n;
    double sum = 0;
    for (size_t slice = 0; slice < blue * (n - 1); slice += blue) {
        for (size_t i = slice; i < slice + blue - green; i++) {
            const double across = values[i + green] - values[i], up = values[i + blue] - values[i];
            sum += across * across + up * up;
        }
    }
    return sum;
}

lg_status lg_lut_read_pixels(const float *rgb, int width, int height, const char *name,
                             lg_lut **lut, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(rgb, error);
    name = name ? name : "the picture";
    const int level = (int)lround(cbrt(fmin(width, 1e6)));
    const bool strip = height > 1 && width == (long long)height * height;
    const int n = strip ? height : level * level;
    if (n > LG_MAX_3D_SIZE || (!strip && (width != height || level < 2 || level * n != width)))
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: a picture of %dx%d is no LUT; Hald images and tiles are square, "
                       "with a side of 8, 27, 64 and so on by cubes to 4096, and a strip is such "
                       "as 256x16 or 1024x32",
                       name, width, height);

    float *tiled = calloc((size_t)width * height, sizeof(float[3]));
    if (!tiled)
        return lg_fail_memory(error);
    untile(rgb, n, strip ? n : level, tiled);
    const bool tiles = strip || roughness(tiled, n) < roughness(rgb, n);
    const lg_table table = {sizeof table, 3, {n, n, n}, .values = tiles ? tiled : rgb};
    lg_error why;
    const lg_status status = lg_lut_create(NULL, &table, lut, &why);
    free(tiled);
    if (status != LG_OK)
        return lg_fail(error, status == LG_ERROR_ARGUMENT ? LG_ERROR_DATA : status, "%s: %.200s",
                       name, why.message);
    (*lut)->format = strip ? LG_LUT_STRIP : tiles ? LG_LUT_TILES : LG_LUT_HALD;
    return LG_OK;
}
