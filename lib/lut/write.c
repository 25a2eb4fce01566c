/* Writes the plainest .cube, .3dl and .vlt, which every tool reads. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "lut/lut.h"
#include "text/writer.h"

enum {
    MESH_TOP = 1023,
    BITS = 12,
    LONGEST_COMMENT = 200 /* Adobe allows a line 250 bytes, and FFmpeg splits one of 512 */
};

static void put_triple(lg_writer *w, const char *keyword, const float rgb[3],
                       void (*put_number)(lg_writer *, float))
{
    for (int c = 0; c < 3; c++) {
        lg_put(w, "%s", c ? " " : keyword);
        put_number(w, rgb[c]);
    }
    lg_put(w, "\n");
}

static void put_code(lg_writer *w, float x)
{
    lg_put(w, "%ld", lroundf(lg_saturate(x) * ((1 << BITS) - 1)));
}

static void put_comments(lg_writer *w, const lg_look_notes *notes)
{
    if (notes->input_space[0])
        lg_put(w, "# Input space: %s\n", notes->input_space);
    if (notes->output_space[0])
        lg_put(w, "# Output space: %s\n", notes->output_space);
    for (const char *at = notes->comments; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        if (length > LONGEST_COMMENT)
            for (length = LONGEST_COMMENT; (at[length] & 0xc0) == 0x80; length--)
                continue; /* back to the start of a character */
        lg_put(w, "# %.*s\n", (int)length, at);
        at += length;
    }
}

static bool has_domain(const lg_stored_table *table, float min, float max)
{
    for (int c = 0; c < 3; c++)
        if (table->domain_min[c] != min || table->domain_max[c] != max)
            return false;
    return true;
}

static bool has_one_domain(const lg_stored_table *table)
{
    return has_domain(table, table->domain_min[0], table->domain_max[0]);
}

/* A shaper is in Resolve's dialect, because Adobe's has none. */
static void put_cube_size(lg_writer *w, const lg_stored_table *table, bool shaped)
{
    lg_put(w, "LUT_%dD_SIZE %d\n", table->dimensions, table->size[0]);
    if (has_domain(table, 0, 1))
        return;
    if (!shaped) {
        put_triple(w, "DOMAIN_MIN ", table->domain_min, lg_put_fixed);
        put_triple(w, "DOMAIN_MAX ", table->domain_max, lg_put_fixed);
        return;
    }
    lg_put(w, "LUT_%dD_INPUT_RANGE ", table->dimensions);
    lg_put_exact(w, table->domain_min[0]);
    lg_put(w, " ");
    lg_put_exact(w, table->domain_max[0]);
    lg_put(w, "\n");
}

static void write_cube(lg_writer *w, const lg_lut *lut)
{
    const lg_stored_table *end = lut->tables + lut->table_count;
    /* A TITLE has no way to hold a quotation mark. */
    if (lut->notes.title[0])
        lg_put(w, strchr(lut->notes.title, '"') ? "# Title: %s\n" : "TITLE \"%s\"\n",
               lut->notes.title);
    put_comments(w, &lut->notes);
    for (const lg_stored_table *table = lut->tables; table < end; table++)
        put_cube_size(w, table, lut->table_count > 1);
    for (const lg_stored_table *table = lut->tables; table < end; table++)
        for (int i = 0; i < table->size[0] * table->size[1] * table->size[2] && !w->failed; i++)
            put_triple(w, "", table->nodes[i].rgb, lg_put_fixed);
}

static void write_3dl(lg_writer *w, const lg_lut *lut)
{
    const int n = lut->tables->size[0];
    /* A comment, because FFmpeg would take a Mesh line for the mesh itself. */
    lg_put(w, "# Output bit depth %d\n", BITS);
    if (lut->notes.title[0])
        lg_put(w, "# Title: %s\n", lut->notes.title);
    put_comments(w, &lut->notes);
    for (int i = 0; i < n && n > 3; i++) /* three numbers or fewer would pass for a row */
        lg_put(w, "%ld%c", lround((double)i * MESH_TOP / (n - 1)), i < n - 1 ? ' ' : '\n');
    for (int i = 0; i < n * n * n && !w->failed; i++)
        put_triple(w, "", lut->tables->nodes[(i % n * n + i / n % n) * n + i / n / n].rgb,
                   put_code);
}

/* Cameras read these, so the heading is Panasonic's own, with no notes. */
static void write_vlt(lg_writer *w, const lg_lut *lut)
{
    const int n = lut->tables->size[0];
    lg_put(w, "# panasonic vlt file version 1.0\n# source vlt file \"\"\nLUT_3D_SIZE %d\n\n", n);
    for (int i = 0; i < n * n * n && !w->failed; i++)
        put_triple(w, "", lut->tables->nodes[i].rgb, put_code);
}

/* Why the format cannot hold the LUT, or NULL. */
static const char *misfit(const lg_lut *lut, lg_lut_format format)
{
    const lg_stored_table *first = lut->tables, *last = first + lut->table_count - 1;
    if (format != LG_LUT_CUBE && format != LG_LUT_3DL && format != LG_LUT_VLT)
        return "only .cube, .3dl and .vlt are written as text";
    if (last->dimensions == 3 && (last->size[1] != last->size[0] || last->size[2] != last->size[0]))
        return "a 3D table needs equal sides to be written";
    if (format != LG_LUT_CUBE)
        return first->dimensions != 3    ? "a .3dl or a .vlt holds only one 3D table"
               : has_domain(first, 0, 1) ? NULL
                                         : "a .3dl or a .vlt needs the domain 0 to 1";
    if (first->positions || (first != last && last->dimensions == 1))
        return "a .cube holds only one 3D table, one set of evenly spaced curves, or both";
    if (first != last && (!has_one_domain(first) || !has_one_domain(last)))
        return "a .cube with a shaper needs the same domain for each channel";
    return NULL;
}

lg_status lg_lut_write(const lg_lut *lut, lg_lut_format format, lg_write_function *write,
                       void *opaque, lg_error *error)
{
    LG_REQUIRE(lut, error);
    LG_REQUIRE(write, error);
    if (misfit(lut, format))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s", misfit(lut, format));
    lg_writer w = {write, opaque, .failed = false};
    (format == LG_LUT_CUBE ? write_cube : format == LG_LUT_3DL ? write_3dl : write_vlt)(&w, lut);
    return lg_writer_finish(&w, error);
}
