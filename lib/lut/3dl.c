/* .3dl: integers with blue varying fastest, and a size and depth that often go unstated. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/formats.h"
#include "lut/lut.h"

enum {
    LONGEST_MESH = 1025,
    HEADER_BYTES = 1024
};

typedef struct file {
    int size, bits; /* 0 unless stated */
    int mesh_size;
    float mesh[LONGEST_MESH];
    lg_rows rows;
} file;

static int guess_bits(float largest)
{
    return largest <= 511 ? 8 : largest <= 2047 ? 10 : largest <= 8191 ? 12 : 16;
}

static float top_of(int bits)
{
    return (float)((1 << bits) - 1);
}

/* Nuke, and lg_lut_write, give the depth in a comment. */
static int bits_in_comment(const lg_text *text)
{
    static const char phrase[] = "# OUTPUT BIT DEPTH ";
    const ptrdiff_t length = sizeof phrase - 1;
    for (const char *at = text->rest.at;
         at - text->rest.at < HEADER_BYTES && text->rest.end - at > length + 1; at++) {
        if (lg_span_is((lg_span){at, at + length}, phrase)) {
            const int bits = at[length] == '1' ? 10 + at[length + 1] - '0' : at[length] - '0';
            return bits >= 8 && bits <= 16 ? bits : 0;
        }
    }
    return 0;
}

static lg_status read_keyword(lg_text *text, file *f)
{
    const lg_span word = lg_text_word(text);
    if (lg_span_is(word, "MESH")) {
        int powers[2];
        LG_TRY(lg_text_sizes(text, "Mesh", 2, 0, 16, powers));
        if (powers[0] > 7 || powers[1] < 8)
            return lg_text_fail(text, LG_ERROR_DATA,
                                "Mesh takes a power of two up to 7, and 8 to 16 bits");
        f->size = (1 << powers[0]) + 1;
        f->bits = powers[1];
    } else if (!lg_span_is(word, "3DMESH") && !lg_span_is(word, "LUT8") &&
               !lg_span_is(word, "GAMMA")) {
        lg_text_warn(text, "ignored the unknown keyword \"%s\"", lg_span_excerpt(word).text);
    }
    return LG_OK;
}

static lg_status read_line(lg_text *text, file *f)
{
    if (!lg_text_at_number(text))
        return read_keyword(text, f);
    const int words = f->rows.count || f->mesh_size ? 3 : lg_text_count_words(text);
    if (words > LONGEST_MESH)
        return lg_text_fail(text, LG_ERROR_LIMIT, "the mesh has %d points; the limit is %d", words,
                            LONGEST_MESH);
    if (words == 2 || words > 3) {
        f->mesh_size = words;
        return lg_text_numbers(text, words, f->mesh);
    }
    LG_TRY(lg_rows_add(&f->rows, text, 3));
    const float *row = f->rows.values + 3 * (f->rows.count - 1);
    for (int c = 0; c < 3; c++)
        if (row[c] != floorf(row[c]))
            return lg_text_fail(text, LG_ERROR_DATA,
                                "a .3dl holds whole numbers, and this row has a fraction");
    return LG_OK;
}

static float largest_of(const float *values, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = values[i] > largest ? values[i] : largest;
    return largest;
}

/* A mesh of three points looks like a row that rises. It is one too many for a cube, or, if the
 * file is cut short, spans all the codes of a table too small to be anything else. */
static void find_mesh_among_rows(file *f)
{
    float *rows = f->rows.values;
    const size_t count = f->rows.count, root = (size_t)lround(cbrt((double)count));
    if (f->mesh_size || !count || rows[0] >= rows[1] || rows[1] >= rows[2])
        return;
    const bool spans_codes = rows[0] == 0 && fabsf(rows[2] - top_of(guess_bits(rows[2]))) <= 1;
    if (count != root * root * root + 1 && !(spans_codes && root <= 3))
        return;
    f->mesh_size = 3;
    memcpy(f->mesh, rows, sizeof(float[3]));
    memmove(rows, rows + 3, --f->rows.count * sizeof(float[3]));
}

static lg_status settle_size(const lg_text *text, file *f)
{
    find_mesh_among_rows(f);
    const int root = (int)lround(cbrt((double)f->rows.count));
    if (!f->size)
        f->size =
            (size_t)root * root * root == f->rows.count || !f->mesh_size ? root : f->mesh_size;
    f->size = f->size < 2 ? 2 : f->size;
    return lg_rows_expect(&f->rows, text, (size_t)f->size * f->size * f->size);
}

/* Decides the depth. Returns LG_LUT_GUESSED_DEPTH if it had to guess. */
static unsigned settle_bits(lg_text *text, file *f, int commented)
{
    const float largest = largest_of(f->rows.values, 3 * f->rows.count);
    if (text->options.bits)
        f->bits = text->options.bits;
    else if (!f->bits && commented && largest <= 2 * top_of(commented))
        f->bits = commented;
    if (f->bits)
        return 0;
    f->bits = guess_bits(largest);
    if (largest < 0.75f * top_of(f->bits) || largest > 1.05f * top_of(f->bits))
        lg_text_warn(
            text,
            "the file gives no depth, and its largest value, %.0f, is far from the top of any; "
            "read it as %d bits, unless told the depth (--lut-bits)",
            largest, f->bits);
    return LG_LUT_GUESSED_DEPTH;
}

/* Fills `values` if the mesh is two codes or more off a straight ramp, and so is a curve. */
static bool mesh_as_curve(const file *f, float *values)
{
    const float top = top_of(guess_bits(largest_of(f->mesh, f->mesh_size)));
    bool bent = false;
    for (int i = 0; i < f->mesh_size; i++) {
        bent |= fabsf(f->mesh[i] - top * (float)i / (float)(f->mesh_size - 1)) >= 2;
        values[3 * i] = values[3 * i + 1] = values[3 * i + 2] = f->mesh[i] / top;
    }
    return bent;
}

static lg_status read_all(lg_text *text, file *f, lg_lut **lut)
{
    const int commented = bits_in_comment(text);
    while (lg_text_next_line(text))
        LG_TRY(read_line(text, f));
    LG_TRY(settle_size(text, f));
    const unsigned quirks = settle_bits(text, f, commented);
    lg_codes_to_table(f->rows.values, f->size, top_of(f->bits));

    float curve[3 * LONGEST_MESH];
    const lg_table shaper = {sizeof shaper, 1, {f->mesh_size}, .values = curve};
    const lg_table table = {sizeof table, 3, {f->size, f->size, f->size}, .values = f->rows.values};
    LG_TRY(lg_text_make_lut(text, mesh_as_curve(f, curve) ? &shaper : NULL, &table, lut));
    (*lut)->quirks = quirks;
    (*lut)->bits = f->bits;
    return LG_OK;
}

lg_status lg_3dl_read(lg_text *text, lg_lut **lut)
{
    file f = {0};
    const lg_status status = read_all(text, &f, lut);
    free(f.rows.values);
    return status;
}
