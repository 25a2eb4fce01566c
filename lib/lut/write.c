/* Writes the plainest .cube and .3dl, which every tool reads. */
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "lut/lut.h"

enum {
    MESH_TOP = 1023,
    BITS = 12,
    LONGEST_PIECE = 128
};

typedef struct writer {
    lg_write_function *write;
    void *opaque;
    bool failed;
    size_t used;
    char buffer[8192];
} writer;

static void flush(writer *w)
{
    w->failed = w->failed || w->write(w->opaque, w->buffer, w->used) != 0;
    w->used = 0;
}

/* Use only conversions that do not depend on the locale. */
__attribute__((format(printf, 2, 3))) static void put(writer *w, const char *format, ...)
{
    if (w->used + LONGEST_PIECE > sizeof w->buffer)
        flush(w);
    va_list arguments;
    va_start(arguments, format);
    w->used += vsnprintf(w->buffer + w->used, LONGEST_PIECE, format, arguments);
    va_end(arguments);
}

static void put_triple(writer *w, const char *keyword, const float rgb[3])
{
    for (int c = 0; c < 3; c++) {
        const double millionths = round(fabs((double)rgb[c]) * 1e6);
        put(w, "%s%s%.0f.%06d%c", c ? "" : keyword, rgb[c] < 0 && millionths > 0 ? "-" : "",
            floor(millionths / 1e6), (int)fmod(millionths, 1e6), c < 2 ? ' ' : '\n');
    }
}

static bool has_unit_domain(const lg_stored_table *table)
{
    for (int c = 0; c < 3; c++)
        if (table->domain_min[c] != 0 || table->domain_max[c] != 1)
            return false;
    return true;
}

static void write_cube(writer *w, const lg_stored_table *table)
{
    const int n = table->size[0];
    put(w, "LUT_3D_SIZE %d\n", n);
    if (!has_unit_domain(table)) {
        put_triple(w, "DOMAIN_MIN ", table->domain_min);
        put_triple(w, "DOMAIN_MAX ", table->domain_max);
    }
    for (int i = 0; i < n * n * n && !w->failed; i++)
        put_triple(w, "", table->nodes[i].rgb);
}

static void write_3dl(writer *w, const lg_stored_table *table)
{
    const int n = table->size[0];
    /* A comment, because FFmpeg would take a Mesh line for the mesh itself. */
    put(w, "# Output bit depth %d\n", BITS);
    for (int i = 0; i < n && n > 3; i++) /* three numbers or fewer would pass for a row */
        put(w, "%ld%c", lround((double)i * MESH_TOP / (n - 1)), i < n - 1 ? ' ' : '\n');
    for (int i = 0; i < n * n * n && !w->failed; i++) {
        const lg_node *node = &table->nodes[(i % n * n + i / n % n) * n + i / n / n];
        for (int c = 0; c < 3; c++)
            put(w, "%ld%c", lroundf(lg_saturate(node->rgb[c]) * ((1 << BITS) - 1)),
                c < 2 ? ' ' : '\n');
    }
}

lg_status lg_lut_write(const lg_lut *lut, lg_lut_format format, lg_write_function *write,
                       void *opaque, lg_error *error)
{
    LG_REQUIRE(lut, error);
    LG_REQUIRE(write, error);
    const lg_stored_table *table = &lut->tables[0];
    if (format != LG_LUT_CUBE && format != LG_LUT_3DL)
        return lg_fail(error, LG_ERROR_ARGUMENT, "only .cube and .3dl are written as text");
    if (table->dimensions != 3 || table->size[1] != table->size[0] ||
        table->size[2] != table->size[0])
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "only one 3D table with equal sides can be written");
    if (format == LG_LUT_3DL && !has_unit_domain(table))
        return lg_fail(error, LG_ERROR_ARGUMENT, "a .3dl needs the domain 0 to 1");

    writer w = {write, opaque, .failed = false};
    (format == LG_LUT_CUBE ? write_cube : write_3dl)(&w, table);
    flush(&w);
    return w.failed ? lg_fail(error, LG_ERROR_FILE, "the LUT could not be written") : LG_OK;
}
