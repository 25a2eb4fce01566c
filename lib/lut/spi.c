/* Sony Pictures Imageworks' .spi1d, .spi3d and .spimtx. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "lut/formats.h"

typedef struct file {
    lg_table table;
    int components;
    lg_rows rows;
    float *values;
} file;

static lg_status read_1d_keyword(lg_text *text, file *f, lg_span word)
{
    if (lg_span_is(word, "LENGTH"))
        return lg_text_sizes(text, "Length", 1, 2, LG_MAX_1D_SIZE, f->table.size);
    if (lg_span_is(word, "COMPONENTS"))
        return lg_text_sizes(text, "Components", 1, 1, 3, &f->components);
    if (lg_span_is(word, "VERSION"))
        return lg_text_sizes(text, "Version", 1, 1, 1, &(int){0});
    if (!lg_span_is(word, "FROM")) {
        lg_text_warn(text, "ignored the unknown keyword \"%s\"", lg_span_excerpt(word).text);
        return LG_OK;
    }
    float ends[2];
    LG_TRY(lg_text_numbers(text, 2, ends));
    if (ends[0] >= ends[1])
        return lg_text_fail(text, LG_ERROR_DATA, "From must give a lower and a higher input");
    for (int c = 0; c < 3; c++) {
        f->table.domain_min[c] = ends[0];
        f->table.domain_max[c] = ends[1];
    }
    return LG_OK;
}

static lg_status read_1d(lg_text *text, file *f)
{
    for (;;) {
        LG_TRY(lg_text_expect_line(text, "its opening brace"));
        const lg_span word = lg_text_word(text);
        if (lg_span_is(word, "{"))
            break;
        LG_TRY(read_1d_keyword(text, f, word));
    }
    if (!f->table.size[0] || (f->components != 1 && f->components != 3))
        return lg_text_fail(text, LG_ERROR_DATA,
                            "a Length, and Components of 1 or 3, must come before the brace");
    for (;;) {
        LG_TRY(lg_text_expect_line(text, "its closing brace"));
        if (*text->line.at == '}')
            break;
        LG_TRY(lg_rows_add(&f->rows, text, f->components));
    }
    LG_TRY(lg_rows_expect(&f->rows, text, f->table.size[0]));

    f->values = malloc(sizeof(float[3]) * f->table.size[0]);
    if (!f->values)
        return lg_fail_memory(text->error);
    for (size_t i = 0; i < 3 * f->rows.count; i++)
        f->values[i] = f->rows.values[f->components == 3 ? i : i / 3];
    return LG_OK;
}

/* Each row gives its node's indices, in any order. If the count is right and no node is repeated,
 * none is missing. */
static lg_status place_rows(const lg_text *text, file *f, size_t count)
{
    f->values = malloc(sizeof(float[3]) * count);
    if (!f->values)
        return lg_fail_memory(text->error);
    for (size_t i = 0; i < count; i++)
        f->values[3 * i] = NAN;
    for (size_t i = 0; i < count; i++) {
        const float *row = f->rows.values + 6 * i;
        size_t node = 0;
        for (int c = 2; c >= 0; c--) {
            if (row[c] < 0 || row[c] >= (float)f->table.size[c] || row[c] != floorf(row[c]))
                return lg_fail(text->error, LG_ERROR_DATA,
                               "%s: row %zu names a node outside the table", text->name, i + 1);
            node = node * f->table.size[c] + (size_t)row[c];
        }
        if (!isnan(f->values[3 * node]))
            return lg_fail(text->error, LG_ERROR_DATA,
                           "%s: row %zu names the same node as an earlier one", text->name, i + 1);
        for (int c = 0; c < 3; c++)
            f->values[3 * node + c] = row[3 + c];
    }
    return LG_OK;
}

static lg_status read_3d(lg_text *text, file *f)
{
    int *size = f->table.size;
    LG_TRY(lg_text_expect_line(text, "SPILUT"));
    if (!lg_span_is(lg_text_word(text), "SPILUT"))
        return lg_text_fail(text, LG_ERROR_DATA, "expected SPILUT");
    LG_TRY(lg_text_expect_line(text, "the line \"3 3\""));
    LG_TRY(lg_text_sizes(text, "the count of channels", 2, 3, 3, size));
    LG_TRY(lg_text_expect_line(text, "its sizes"));
    if (lg_text_count_words(text) == 6)
        return lg_text_fail(text, LG_ERROR_DATA,
                            "the line with the table's three sizes is missing");
    LG_TRY(lg_text_sizes(text, "the table's size", 3, 2, LG_MAX_3D_SIZE, size));
    const size_t count = (size_t)size[0] * size[1] * size[2];
    LG_TRY(lg_rows_add_rest(&f->rows, text, 6, count));
    return place_rows(text, f, count);
}

static lg_status read_either(lg_text *text, int dimensions, lg_lut **lut)
{
    file f = {.table = {sizeof f.table, .dimensions = dimensions}};
    lg_status status = dimensions == 1 ? read_1d(text, &f) : read_3d(text, &f);
    f.table.values = f.values;
    if (status == LG_OK)
        status = lg_text_make_lut(text, NULL, &f.table, lut);
    free(f.rows.values);
    free(f.values);
    return status;
}

lg_status lg_spi1d_read(lg_text *text, lg_lut **lut)
{
    return read_either(text, 1, lut);
}

lg_status lg_spi3d_read(lg_text *text, lg_lut **lut)
{
    return read_either(text, 3, lut);
}

bool lg_text_is_spimtx(lg_text text)
{
    if (!lg_text_next_line(&text) || !lg_text_at_number(&text))
        return false;
    if (lg_text_has_extension(&text, ".spimtx"))
        return true;
    for (int row = 0; row < 3; row++)
        if (lg_text_count_words(&text) != 4 || lg_text_next_line(&text) != (row < 2))
            return false;
    return true;
}

lg_status lg_spimtx_read(lg_text *text, float matrix[12])
{
    for (float *row = matrix; row < matrix + 12; row += 4) {
        LG_TRY(lg_text_expect_line(text, "the last of its three rows"));
        LG_TRY(lg_text_numbers(text, 4, row));
        row[3] /= 65535;
    }
    return lg_text_next_line(text)
               ? lg_text_fail(text, LG_ERROR_DATA, "a .spimtx has only three rows")
               : LG_OK;
}
