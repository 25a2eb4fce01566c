/* Avid Log Exchange: a heading, a line that names the columns, and a row for each clip. */
#include <string.h>

#include "base/error.h"
#include "cdl/list.h"
#include "text/number.h"

/* Of the columns that give a name or a reel, a row takes the first that it fills. */
enum column {
    NAME,
    CLIP_NAME,
    SOURCE_FILE,
    TAPE,
    REEL,
    REEL_NAME,
    SOP,
    SAT,
    COLUMNS
};

static const char *const headings[COLUMNS] = {"Name", "Clip Name", "Source File", "Tape",
                                              "Reel", "Reel Name", "ASC_SOP",     "ASC_SAT"};

typedef struct layout {
    char delimiter;
    long index[COLUMNS]; /* -1 if the file lacks the column */
} layout;

/* The quote that closes a cell which a spreadsheet has quoted, or NULL. Within it quotes come in
 * pairs. A lone one is the text's own, as in a comment that begins with a quotation. */
static const char *closing_quote(lg_span line, char delimiter)
{
    if (lg_span_is_empty(line) || *line.at != '"')
        return NULL;
    for (const char *at = line.at + 1; at < line.end; at++) {
        if (*at == '\t')
            return NULL;
        if (*at != '"')
            continue;
        if (at + 1 == line.end || at[1] == delimiter)
            return at;
        if (*++at != '"')
            return NULL;
    }
    return NULL;
}

static lg_span take_cell(lg_span *line, char delimiter)
{
    const char *quote = closing_quote(*line, delimiter), *from = quote ? quote : line->at;
    const char *next = memchr(from, delimiter, line->end - from);
    const lg_span cell =
        quote ? (lg_span){line->at + 1, quote} : (lg_span){line->at, next ? next : line->end};
    line->at = next ? next + 1 : line->end;
    return lg_span_trim(cell);
}

static bool is_padding(lg_span text)
{
    while (text.at < text.end && (lg_is_space(*text.at) || strchr("\",;\x1a", *text.at)))
        text.at++;
    return lg_span_is_empty(text);
}

/* Moves to the next line that has a cell with something in it. */
static bool next_row(lg_text *text)
{
    while (lg_text_next_whole_line(text))
        if (!is_padding(text->line))
            return true;
    return false;
}

static bool begins_section(lg_span line, const char *name)
{
    lg_span_take(&line, " \"");
    line = lg_span_trim(line);
    return lg_span_take(&line, name) && is_padding(line);
}

bool lg_text_is_ale(lg_text text)
{
    return next_row(&text) &&
           (begins_section(text.line, "Heading") || begins_section(text.line, "Column"));
}

static lg_status read_columns(lg_text *text, layout *l)
{
    bool found = false;
    while (!found && next_row(text))
        found = begins_section(text->line, "Column");
    if (!found || !next_row(text))
        return lg_text_fail(text, LG_ERROR_DATA, "the ALE ends before it names its columns");
    lg_span line = text->line;
    const size_t length = line.end - line.at;
    l->delimiter = memchr(line.at, '\t', length) ? '\t' : memchr(line.at, ';', length) ? ';' : ',';
    for (int column = 0; column < COLUMNS; column++)
        l->index[column] = -1;
    for (long index = 0; !lg_span_is_empty(line); index++) {
        const lg_span heading = take_cell(&line, l->delimiter);
        for (int column = 0; column < COLUMNS; column++)
            if (l->index[column] < 0 && lg_span_is(heading, headings[column]))
                l->index[column] = index;
    }
    if (l->index[SOP] < 0 && l->index[SAT] < 0)
        return lg_text_fail(text, LG_ERROR_DATA, "the ALE has no ASC_SOP or ASC_SAT column");
    if (!next_row(text) || !begins_section(text->line, "Data"))
        return lg_text_fail(text, LG_ERROR_DATA, "expected the ALE's Data line");
    return LG_OK;
}

static lg_span first_filled(const lg_span cells[COLUMNS], int first, int last)
{
    while (first < last && lg_span_is_empty(cells[first]))
        first++;
    return cells[first];
}

/* People mark a clip that has no correction with "-" or "N/A". */
static bool has_digit(lg_span cell)
{
    while (cell.at < cell.end && !lg_is_digit(*cell.at))
        cell.at++;
    return !lg_span_is_empty(cell);
}

static lg_status read_row(const lg_text *text, const layout *l, lg_cdl_list *list)
{
    lg_span line = text->line, cells[COLUMNS];
    for (int column = 0; column < COLUMNS; column++)
        cells[column] = lg_span_of("");
    for (long index = 0; !lg_span_is_empty(line); index++) {
        const lg_span cell = take_cell(&line, l->delimiter);
        for (int column = 0; column < COLUMNS; column++)
            if (l->index[column] == index)
                cells[column] = cell;
    }
    if (!has_digit(cells[SOP]) && !has_digit(cells[SAT])) {
        list->has_bare_clips |= !lg_span_is_empty(first_filled(cells, NAME, SOURCE_FILE));
        return LG_OK;
    }
    lg_cdl cdl = LG_CDL_IDENTITY;
    if (has_digit(cells[SOP]))
        LG_TRY(lg_cdl_read_sop(text, cells[SOP], &cdl));
    if (has_digit(cells[SAT]))
        LG_TRY(lg_cdl_read_saturation(text, cells[SAT], &cdl));
    return lg_cdl_list_add(list, text, first_filled(cells, NAME, SOURCE_FILE),
                           first_filled(cells, TAPE, REEL_NAME), &cdl);
}

lg_status lg_ale_read(lg_text *text, lg_cdl_list *list)
{
    layout l;
    LG_TRY(read_columns(text, &l));
    while (next_row(text)) {
        /* ALEs that were joined end to end each have columns of their own. */
        if (begins_section(text->line, "Heading"))
            LG_TRY(read_columns(text, &l));
        else
            LG_TRY(read_row(text, &l, list));
    }
    return LG_OK;
}
