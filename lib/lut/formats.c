#include "lut/formats.h"

#include <stdlib.h>

#include "base/error.h"

#define MOST_ROWS ((size_t)LG_MAX_3D_SIZE * LG_MAX_3D_SIZE * LG_MAX_3D_SIZE + LG_MAX_1D_SIZE)

lg_status lg_rows_add(lg_rows *rows, lg_text *text, int width)
{
    if (rows->count == MOST_ROWS)
        return lg_text_fail(text, LG_ERROR_LIMIT,
                            "more rows than the largest table, of %d nodes a side, has",
                            LG_MAX_3D_SIZE);
    if (rows->count == rows->capacity) {
        const size_t capacity = rows->capacity ? 2 * rows->capacity : 5000;
        float *values = realloc(rows->values, capacity * width * sizeof *values);
        if (!values)
            return lg_fail_memory(text->error);
        *rows = (lg_rows){values, rows->count, capacity};
    }
    return lg_text_numbers(text, width, rows->values + width * rows->count++);
}

lg_status lg_rows_add_rest(lg_rows *rows, lg_text *text, int width, size_t count)
{
    while (lg_text_next_line(text))
        LG_TRY(lg_rows_add(rows, text, width));
    return lg_rows_expect(rows, text, count);
}

lg_status lg_rows_expect(const lg_rows *rows, const lg_text *text, size_t count)
{
    if (rows->count != count)
        return lg_text_fail(text, LG_ERROR_DATA,
                            "the file has %zu rows, but its size calls for %zu", rows->count,
                            count);
    return LG_OK;
}

lg_status lg_text_make_lut(const lg_text *text, const lg_table *shaper, const lg_table *table,
                           lg_lut **lut)
{
    lg_error why;
    const lg_status status = lg_lut_create(shaper, table, lut, &why);
    if (status == LG_OK)
        return LG_OK;
    return lg_fail(text->error, status == LG_ERROR_ARGUMENT ? LG_ERROR_DATA : status, "%s: %.200s",
                   text->name, why.message);
}
