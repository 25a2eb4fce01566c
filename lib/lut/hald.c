/* Tables as pictures. Both layouts of n = L * L nodes are L * L * L pixels square. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/lut.h"

/* A Hald image is the table in raster order. Tiles are its slices of equal blue, L to a row. */
static void untile(const float *rgb, int level, float *values)
{
    const int n = level * level, side = n * level;
    for (int blue = 0; blue < n; blue++) {
        for (int green = 0; green < n; green++, values += 3 * n) {
            const size_t x = (size_t)(blue % level) * n, y = (size_t)(blue / level) * n + green;
            memcpy(values, rgb + 3 * (y * side + x), sizeof(float[3]) * n);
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
    const int level = (int)lround(cbrt(fmin(width, 1e6))), n = level * level;
    if (width != height || level < 2 || level * n != width || n > LG_MAX_3D_SIZE)
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: a picture of %dx%d is no LUT; Hald images and tiles are square, "
                       "with a side of 8, 27, 64 and so on by cubes to 4096",
                       name, width, height);

    float *tiled = calloc((size_t)width * height, sizeof(float[3]));
    if (!tiled)
        return lg_fail_memory(error);
    untile(rgb, level, tiled);
    const bool tiles = roughness(tiled, n) < roughness(rgb, n);
    const lg_table table = {sizeof table, 3, {n, n, n}, .values = tiles ? tiled : rgb};
    lg_error why;
    const lg_status status = lg_lut_create(NULL, &table, lut, &why);
    free(tiled);
    if (status != LG_OK)
        return lg_fail(error, status == LG_ERROR_ARGUMENT ? LG_ERROR_DATA : status, "%s: %.200s",
                       name, why.message);
    (*lut)->format = tiles ? LG_LUT_TILES : LG_LUT_HALD;
    return LG_OK;
}
