/* Finds out which format a file is in, and hands it to that reader. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "lut/formats.h"
#include "lut/lut.h"
#include "text/number.h"
#include "text/xml.h"

static bool is_picture(const void *data, size_t size)
{
    return size >= 4 && (memcmp(data, "\x89PNG", 4) == 0 || memcmp(data, "II*", 4) == 0 ||
                         memcmp(data, "MM\0*", 4) == 0 || memcmp(data, "\xff\xd8\xff", 3) == 0);
}

static lg_lut_format format_of_keyword(lg_span word)
{
    static const struct {
        const char *keyword;
        lg_lut_format format;
    } signs[] = {
        {"LUT_3D_SIZE", LG_LUT_CUBE}, {"LUT_1D_SIZE", LG_LUT_CUBE}, {"DOMAIN_MIN", LG_LUT_CUBE},
        {"3DMESH", LG_LUT_3DL},       {"MESH", LG_LUT_3DL},         {"CSPLUTV100", LG_LUT_CSP},
        {"SPILUT", LG_LUT_SPI3D},     {"COMPONENTS", LG_LUT_SPI1D}, {"LENGTH", LG_LUT_SPI1D},
    };
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (lg_span_is(word, signs[i].keyword))
            return signs[i].format;
    return LG_LUT_TABLE;
}

/* Every format but .3dl has a keyword of its own. Bare rows could also be a .cube that lost its
 * size, so they need a mesh line or the extension. */
static lg_lut_format recognise(lg_text text)
{
    int first_row_words = 0;
    bool only_numbers = true;
    while (lg_text_next_line(&text)) {
        if (lg_text_at_number(&text)) {
            const bool whole = !memchr(text.line.at, '.', text.line.end - text.line.at);
            first_row_words = first_row_words ? first_row_words
                              : whole         ? lg_text_count_words(&text)
                                              : -1;
            continue;
        }
        const lg_lut_format format = format_of_keyword(lg_text_word(&text));
        if (format != LG_LUT_TABLE)
            return format;
        only_numbers = only_numbers && first_row_words;
    }
    if (lg_text_has_extension(&text, ".3dl") ||
        (only_numbers && (first_row_words == 2 || first_row_words > 3)))
        return LG_LUT_3DL;
    return first_row_words && lg_text_has_extension(&text, ".cube") ? LG_LUT_CUBE : LG_LUT_TABLE;
}

/* Its header is much like a .spi1d's. */
static bool is_houdini(lg_text text)
{
    while (lg_text_next_line(&text) && !lg_text_at_number(&text))
        if (lg_span_is(lg_text_word(&text), "LUT:"))
            return true;
    return false;
}

static ptrdiff_t count_decimals(lg_span number)
{
    const char *point = number.at ? memchr(number.at, '.', number.end - number.at) : NULL;
    return point ? number.end - point - 1 : 0;
}

/* A file that was cut inside its last number has all its rows. It shows if no line end follows, and
 * that number alone has fewer decimals than a long series before it. */
static bool ends_inside_number(lg_text text)
{
    enum {
        LEAST_SERIES = 26,
        MOST_HEADER_ROWS = 16
    };
    const char *end = text.rest.end;
    if (!lg_is_digit(end[-1]) && end[-1] != '.')
        return false;
    ptrdiff_t usual = 0;
    for (long rows = 0, series = 0; lg_text_next_line(&text);) {
        if (!lg_text_at_number(&text))
            continue;
        lg_span before = {0}, last = {0};
        while (!lg_span_is_empty(text.line)) {
            before = last;
            last = lg_text_word(&text);
        }
        if (last.end == end)
            return series >= LEAST_SERIES && rows - series <= MOST_HEADER_ROWS &&
                   count_decimals(before) == usual && count_decimals(last) < usual;
        series = count_decimals(last) == usual ? series + 1 : 1;
        usual = count_decimals(last);
        rows++;
    }
    return false;
}

lg_status lg_lut_read_text(lg_text *text, const char *others, lg_lut **lut)
{
    static lg_reader *const readers[] = {[LG_LUT_CUBE] = lg_cube_read,
                                         [LG_LUT_3DL] = lg_3dl_read,
                                         [LG_LUT_CSP] = lg_csp_read,
                                         [LG_LUT_SPI1D] = lg_spi1d_read,
                                         [LG_LUT_SPI3D] = lg_spi3d_read};
    const lg_lut_format format = recognise(*text);
    if (lg_span_is_empty(text->rest))
        return lg_fail(text->error, LG_ERROR_DATA, "%s: the file is empty", text->name);
    if (format == LG_LUT_SPI1D && is_houdini(*text))
        return lg_fail(text->error, LG_ERROR_DATA,
                       "%s: a Houdini .lut, which is not read; export it as a .cube", text->name);
    if (format == LG_LUT_TABLE)
        return lg_fail(text->error, LG_ERROR_DATA,
                       "%s: not a .cube, .3dl, .csp, .spi1d, .spi3d%s or .vlt file", text->name,
                       others);
    if (ends_inside_number(*text))
        return lg_fail(text->error, LG_ERROR_DATA, "%s: it is cut short, inside a number",
                       text->name);
    lg_look_notes notes = {.kind = LG_FILE_LUT};
    text->notes = &notes;
    const lg_status status = readers[format](text, lut);
    text->notes = NULL;
    if (status != LG_OK)
        return status;
    (*lut)->notes = notes;
    (*lut)->format = (*lut)->format ? (*lut)->format : format; /* a reader may know better */
    (*lut)->quirks |= text->loose ? LG_LUT_LOOSE_TEXT : 0;
    return LG_OK;
}

lg_status lg_lut_text_open(lg_text *text, const void *data, size_t size, const char *name,
                           const lg_read_options *options, lg_error *error)
{
    if (is_picture(data, size))
        return lg_fail(error, LG_ERROR_UNAVAILABLE,
                       "%s: a picture; decode it and call lg_lut_read_pixels", name);
    return lg_text_open(text, data, size, LG_MAX_LUT_BYTES, name, options, error);
}

lg_status lg_lut_read_memory(const void *data, size_t size, const char *name,
                             const lg_read_options *options, lg_lut **lut, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(data, error);
    name = name ? name : "the LUT";
    lg_text text;
    LG_TRY(lg_lut_text_open(&text, data, size, name, options, error));
    const lg_status status = lg_text_is_xml(&text) || lg_text_is_spimtx(text)
                                 ? lg_fail(error, LG_ERROR_DATA, "%s: it is %s, not a plain LUT",
                                           name, lg_text_is_xml(&text) ? "XML" : "a matrix")
                                 : lg_lut_read_text(&text, "", lut);
    lg_text_close(&text);
    return status;
}

lg_status lg_lut_read_file(const char *path, const lg_read_options *options, lg_lut **lut,
                           lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(path, error);
    void *data;
    size_t size;
    LG_TRY(lg_file_read(path, LG_MAX_LUT_BYTES, &data, &size, error));
    const lg_status status = lg_lut_read_memory(data, size, path, options, lut, error);
    free(data);
    return status;
}

lg_status lg_rgb_parse(const char *line, float rgb[3], int *found, lg_error *error)
{
    LG_REQUIRE(line, error);
    LG_REQUIRE(rgb, error);
    LG_REQUIRE(found, error);
    lg_text text = {.error = error, .rest = lg_span_of(line)};
    float numbers[3];
    const bool has_row = lg_text_next_line(&text);
    if (has_row) {
        LG_TRY(lg_text_numbers(&text, 3, numbers));
        if (lg_text_next_line(&text))
            return lg_fail(error, LG_ERROR_DATA, "expected one line, found more");
        memcpy(rgb, numbers, sizeof numbers);
    }
    *found = has_row;
    return LG_OK;
}
