/* Cinespace .csp: a curve with its own input positions for each channel, then a 1D or 3D table. */
#include <stdlib.h>

#include "base/error.h"
#include "lut/formats.h"
#include "text/notes.h"

typedef struct curve {
    int count;
    float *inputs, *outputs; /* one allocation */
} curve;

typedef struct file {
    lg_table table;
    curve curves[3];
    lg_rows rows;
    float *merged; /* the shaper's positions, then its values */
} file;

static lg_status read_header(lg_text *text, file *f)
{
    LG_TRY(lg_text_expect_line(text, "CSPLUTV100"));
    if (!lg_span_is(lg_text_word(text), "CSPLUTV100"))
        return lg_text_fail(text, LG_ERROR_DATA, "expected CSPLUTV100");
    LG_TRY(lg_text_expect_line(text, "\"1D\" or \"3D\""));
    const lg_span kind = lg_text_word(text);
    if (!lg_span_is(kind, "1D") && !lg_span_is(kind, "3D"))
        return lg_text_fail(text, LG_ERROR_DATA, "expected \"1D\" or \"3D\"");
    f->table.dimensions = *kind.at - '0';

    LG_TRY(lg_text_expect_line(text, "its curves"));
    if (lg_text_at_number(text))
        return LG_OK;
    if (!lg_span_is(lg_text_word(text), "BEGIN"))
        return lg_text_fail(text, LG_ERROR_DATA, "expected BEGIN METADATA or a curve's length");
    for (;;) {
        LG_TRY(lg_text_expect_line(text, "END METADATA"));
        const lg_span line = {text->line.at, text->line_end};
        if (lg_span_is(lg_text_word(text), "END") && lg_span_is(lg_text_word(text), "METADATA"))
            break;
        lg_notes_read_comment(text->notes, line);
    }
    return lg_text_expect_line(text, "its curves");
}

/* Starts on the line with the curve's length, and ends on the line after the curve. */
static lg_status read_curve(lg_text *text, curve *c)
{
    LG_TRY(lg_text_sizes(text, "a curve's length", 1, 2, LG_MAX_1D_SIZE, &c->count));
    c->inputs = calloc(c->count, 2 * sizeof(float));
    if (!c->inputs)
        return lg_fail_memory(text->error);
    c->outputs = c->inputs + c->count;
    LG_TRY(lg_text_expect_line(text, "a curve's inputs"));
    LG_TRY(lg_text_numbers(text, c->count, c->inputs));
    for (int i = 1; i < c->count; i++)
        if (c->inputs[i] < c->inputs[i - 1] || c->inputs[c->count - 1] <= c->inputs[0])
            return lg_text_fail(text, LG_ERROR_DATA, "a curve's inputs must rise");
    LG_TRY(lg_text_expect_line(text, "a curve's outputs"));
    LG_TRY(lg_text_numbers(text, c->count, c->outputs));
    return lg_text_expect_line(text, "its table");
}

/* Curves that run straight from 0 to 1 only set the table's domain. */
static bool take_as_domain(file *f)
{
    for (const curve *c = f->curves; c < f->curves + 3; c++)
        for (int i = 0; i < c->count; i++)
            if (c->outputs[i] !=
                (c->inputs[i] - c->inputs[0]) / (c->inputs[c->count - 1] - c->inputs[0]))
                return false;
    for (int c = 0; c < 3; c++) {
        f->table.domain_min[c] = f->curves[c].inputs[0];
        f->table.domain_max[c] = f->curves[c].inputs[f->curves[c].count - 1];
    }
    return true;
}

/* The shorter curves repeat their last point. */
static lg_status merge_curves(const lg_text *text, file *f, lg_table *shaper)
{
    int count = 2;
    for (int c = 0; c < 3; c++)
        count = f->curves[c].count > count ? f->curves[c].count : count;
    f->merged = malloc(2 * sizeof(float[3]) * count);
    if (!f->merged)
        return lg_fail_memory(text->error);
    for (int i = 0; i < 3 * count; i++) {
        const curve *c = &f->curves[i % 3];
        const int point = i / 3 < c->count ? i / 3 : c->count - 1;
        f->merged[i] = c->inputs[point];
        f->merged[3 * count + i] = c->outputs[point];
    }
    *shaper = (lg_table){
        sizeof *shaper, 1, {count}, .values = f->merged + 3 * count, .positions = f->merged};
    return LG_OK;
}

static lg_status read_all(lg_text *text, file *f, lg_lut **lut)
{
    LG_TRY(read_header(text, f));
    for (int c = 0; c < 3; c++)
        LG_TRY(read_curve(text, &f->curves[c]));
    int *size = f->table.size;
    LG_TRY(lg_text_sizes(text, "the table's size", f->table.dimensions, 2,
                         f->table.dimensions == 1 ? LG_MAX_1D_SIZE : LG_MAX_3D_SIZE, size));
    LG_TRY(lg_rows_add_rest(&f->rows, text, 3, (size_t)size[0] * size[1] * size[2]));
    f->table.values = f->rows.values;

    if (take_as_domain(f))
        return lg_text_make_lut(text, NULL, &f->table, lut);
    lg_table shaper;
    LG_TRY(merge_curves(text, f, &shaper));
    return lg_text_make_lut(text, &shaper, &f->table, lut);
}

lg_status lg_csp_read(lg_text *text, lg_lut **lut)
{
    file f = {.table = {sizeof f.table, .size = {1, 1, 1}}};
    const lg_status status = read_all(text, &f, lut);
    for (int c = 0; c < 3; c++)
        free(f.curves[c].inputs);
    free(f.rows.values);
    free(f.merged);
    return status;
}
