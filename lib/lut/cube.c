/* .cube, in Adobe's dialect, Resolve's, or a mixture; and Panasonic's .vlt, a .cube of codes. */
#include "lut/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/lut.h"
#include "text/notes.h"

/* Where LUT_IN_VIDEO_RANGE and LUT_OUT_VIDEO_RANGE put black and white. */
#define VIDEO_BLACK (64.0 / 1023)
#define VIDEO_SPAN (876.0 / 1023)

enum {
    VLT_BITS = 12,
    LARGEST_VALUE = 16 /* a table of whole numbers that goes beyond this holds codes */
};

typedef struct domain {
    bool stated;
    float min[3], max[3];
} domain;

typedef struct cube {
    int size_1d, size_3d; /* 0 if there is no such table */
    domain adobe, range_1d, range_3d;
    bool video_in, video_out, unknown_keyword;
    bool has_point; /* some row has a decimal point */
    int bits;       /* 0 unless the rows are codes */
    lg_rows rows;   /* the 1D table's, then the 3D table's */
} cube;

static lg_status read_size(lg_text *text, const char *keyword, int largest, int *size)
{
    const int earlier = *size;
    LG_TRY(lg_text_sizes(text, keyword, 1, 2, largest, size));
    if (earlier && earlier != *size)
        return lg_text_fail(text, LG_ERROR_DATA, "%s was already given as %d", keyword, earlier);
    return LG_OK;
}

static lg_status read_range(lg_text *text, domain *range)
{
    float ends[2];
    LG_TRY(lg_text_numbers(text, 2, ends));
    *range = (domain){true, {ends[0], ends[0], ends[0]}, {ends[1], ends[1], ends[1]}};
    return LG_OK;
}

/* What is between the quotes, if there are any. It may have a '#' in it. */
static void read_title(const lg_text *text, const char *start)
{
    lg_span title = {start, text->line_end};
    const char *quote = memchr(title.at, '"', title.end - title.at);
    if (quote) {
        title.at = quote + 1;
        quote = memchr(title.at, '"', title.end - title.at);
        title.end = quote ? quote : title.end;
    }
    lg_notes_set_title(text->notes, title);
}

static lg_status read_keyword(lg_text *text, cube *c)
{
    const bool was_loose = text->loose;
    const lg_span word = lg_text_word(text);
    text->loose |= *word.at >= 'a' || text->indented;
    if (lg_span_is(word, "LUT_1D_SIZE"))
        return read_size(text, "LUT_1D_SIZE", LG_MAX_1D_SIZE, &c->size_1d);
    if (lg_span_is(word, "LUT_3D_SIZE"))
        return read_size(text, "LUT_3D_SIZE", LG_MAX_3D_SIZE, &c->size_3d);
    if (lg_span_is(word, "LUT_1D_INPUT_RANGE"))
        return read_range(text, &c->range_1d);
    if (lg_span_is(word, "LUT_3D_INPUT_RANGE"))
        return read_range(text, &c->range_3d);
    if (lg_span_is(word, "DOMAIN_MIN") || lg_span_is(word, "DOMAIN_MAX")) {
        c->adobe.stated = true;
        return lg_text_numbers(text, 3,
                               lg_span_is(word, "DOMAIN_MIN") ? c->adobe.min : c->adobe.max);
    }
    if (lg_span_is(word, "TITLE")) {
        text->loose = was_loose; /* quotes around a title are standard */
        read_title(text, word.end);
        return LG_OK;
    }
    if (lg_span_is(word, "LUT_IN_VIDEO_RANGE"))
        c->video_in = true;
    else if (lg_span_is(word, "LUT_OUT_VIDEO_RANGE"))
        c->video_out = true;
    else {
        c->unknown_keyword = true;
        lg_text_warn(text, "ignored the unknown keyword \"%s\"", lg_span_excerpt(word).text);
    }
    return LG_OK;
}

static lg_status describe_table(const lg_text *text, const domain *input, bool video_range,
                                int dimensions, int size, const float *rows, lg_table *table)
{
    *table = (lg_table){sizeof *table, dimensions, {size, size, size}, .values = rows};
    for (int c = 0; c < 3; c++) {
        if (!(input->max[c] - input->min[c] >= 1e-30f && input->max[c] - input->min[c] <= 1e30f))
            return lg_fail(
                text->error, LG_ERROR_DATA,
                "%s: the input range of the %dD table is empty, reversed or beyond reason",
                text->name, dimensions);
        table->domain_min[c] =
            video_range ? (float)((input->min[c] - VIDEO_BLACK) / VIDEO_SPAN) : input->min[c];
        table->domain_max[c] =
            video_range ? (float)((input->max[c] - VIDEO_BLACK) / VIDEO_SPAN) : input->max[c];
    }
    return LG_OK;
}

static lg_status check_counts(const lg_text *text, const cube *c)
{
    const size_t wanted = c->size_1d + (size_t)c->size_3d * c->size_3d * c->size_3d;
    if (!wanted)
        return lg_fail(text->error, LG_ERROR_DATA, "%s: it has no LUT_3D_SIZE or LUT_1D_SIZE line",
                       text->name);
    return lg_rows_expect(&c->rows, text, wanted);
}

static lg_status read_row(lg_text *text, cube *c)
{
    c->has_point = c->has_point || memchr(text->line.at, '.', text->line.end - text->line.at);
    return lg_rows_add(&c->rows, text, 3);
}

/* The largest value of the 3D table, or 0 if any has a fraction. */
static float largest_code(const cube *c)
{
    float largest = 0;
    for (size_t i = 3 * c->size_1d; i < 3 * c->rows.count; i++) {
        if (c->rows.values[i] != floorf(c->rows.values[i]))
            return 0;
        largest = lg_max(largest, c->rows.values[i]);
    }
    return largest;
}

static int depth_near(float largest)
{
    for (int bits = 8; bits <= 16; bits += 2)
        if (largest >= 0.75f * (float)(1 << bits) && largest <= (float)(1 << bits))
            return bits;
    return 0;
}

/* Codes that were applied as values would turn every picture white. */
static lg_status scale_codes(lg_text *text, cube *c, bool vlt, float largest)
{
    c->bits = vlt ? VLT_BITS : text->options.bits ? text->options.bits : depth_near(largest);
    if (vlt && largest > 1 << VLT_BITS)
        return lg_fail(text->error, LG_ERROR_DATA,
                       "%s: a .vlt has 12 bits, and this goes up to %.0f", text->name, largest);
    if (!c->bits)
        return lg_fail(
            text->error, LG_ERROR_DATA,
            "%s: its rows are whole numbers up to %.0f, where white is 1; give their "
            "depth (--lut-bits), or add the line DOMAIN_MAX 1 1 1 to use them as they are",
            text->name, largest);
    if (!vlt && !text->options.bits)
        lg_text_warn(text,
                     "its rows are whole numbers up to %.0f; read them as codes of %d bits, "
                     "unless told the depth (--lut-bits)",
                     largest, c->bits);
    for (size_t i = 3 * c->size_1d; i < 3 * c->rows.count; i++)
        c->rows.values[i] /= (float)((1 << c->bits) - 1);
    return LG_OK;
}

static lg_status build(lg_text *text, cube *c, lg_lut **lut)
{
    if (c->range_1d.stated && !c->size_1d && !c->range_3d.stated && !c->adobe.stated) {
        lg_text_warn(text, "LUT_1D_INPUT_RANGE is given, but the only table is 3D; applied it to "
                           "that, which other tools may not");
        c->range_3d = c->range_1d;
    }
    /* DOMAIN_MIN and DOMAIN_MAX describe the file's input, so they go with its first table. */
    if (c->adobe.stated)
        *(c->size_1d ? &c->range_1d : &c->range_3d) = c->adobe;
    if (c->video_out)
        for (size_t i = c->size_3d ? 3 * c->size_1d : 0; i < 3 * c->rows.count; i++)
            c->rows.values[i] = (float)((c->rows.values[i] - VIDEO_BLACK) / VIDEO_SPAN);

    lg_table curves, lattice;
    if (c->size_1d)
        LG_TRY(describe_table(text, &c->range_1d, c->video_in, 1, c->size_1d, c->rows.values,
                              &curves));
    if (!c->size_3d)
        return lg_text_make_lut(text, NULL, &curves, lut);
    LG_TRY(describe_table(text, &c->range_3d, c->video_in && !c->size_1d, 3, c->size_3d,
                          c->rows.values + 3 * c->size_1d, &lattice));
    return lg_text_make_lut(text, c->size_1d ? &curves : NULL, &lattice, lut);
}

static lg_status read_all(lg_text *text, cube *c, lg_lut **lut)
{
    lg_span heading = text->rest;
    const bool named_vlt =
        lg_span_take(&heading, " # panasonic vlt") || lg_text_has_extension(text, ".vlt");
    while (lg_text_next_line(text))
        LG_TRY(lg_text_at_number(text) ? read_row(text, c) : read_keyword(text, c));
    LG_TRY(check_counts(text, c));

    const bool has_range = c->range_1d.stated || c->range_3d.stated;
    const float largest = largest_code(c);
    const bool vlt = named_vlt && largest > 1;
    if (vlt || (largest > LARGEST_VALUE && !c->has_point && !has_range && !c->adobe.stated))
        LG_TRY(scale_codes(text, c, vlt, largest));
    LG_TRY(build(text, c, lut));
    (*lut)->format = vlt ? LG_LUT_VLT : LG_LUT_CUBE;
    (*lut)->bits = c->bits;
    (*lut)->quirks = (c->video_in || c->video_out ? LG_LUT_VIDEO_RANGE : 0) |
                     (has_range || c->unknown_keyword ? LG_LUT_RARE_KEYWORD : 0) |
                     (c->bits && !vlt ? LG_LUT_GUESSED_DEPTH : 0);
    return LG_OK;
}

lg_status lg_cube_read(lg_text *text, lg_lut **lut)
{
    const domain unit = {.max = {1, 1, 1}};
    cube c = {.adobe = unit, .range_1d = unit, .range_3d = unit};
    const lg_status status = read_all(text, &c, lut);
    free(c.rows.values);
    return status;
}
