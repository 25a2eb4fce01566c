#include "text/notes.h"

#include <string.h>

#include <lutgrade/color.h>

#include "base/error.h"
#include "base/sized.h"

void lg_notes_set_title(lg_look_notes *notes, lg_span title)
{
    if (!notes->title[0])
        lg_span_copy(notes->title, sizeof notes->title, lg_span_trim(title));
}

bool lg_notes_set_space(char space[LG_SPACE_NAME_BYTES], lg_span name)
{
    for (int i = 0; lg_color_space_builtin_name(i); i++) {
        const char *known = lg_color_space_builtin_name(i);
        if (lg_span_is(name, known)) {
            if (!space[0])
                lg_span_copy(space, LG_SPACE_NAME_BYTES, lg_span_of(known));
            return true;
        }
    }
    return false;
}

void lg_notes_add_comment(lg_look_notes *notes, lg_span text)
{
    size_t used = strlen(notes->comments);
    /* A line needs room for a line feed, its first character and the terminator. */
    while (text.at < text.end && used + 6 <= sizeof notes->comments) {
        const char *line_feed = memchr(text.at, '\n', text.end - text.at);
        const lg_span line = lg_span_trim((lg_span){text.at, line_feed ? line_feed : text.end});
        text.at = line_feed ? line_feed + 1 : text.end;
        if (lg_span_is_empty(line))
            continue;
        if (used)
            notes->comments[used++] = '\n';
        used += lg_span_copy(notes->comments + used, sizeof notes->comments - used, line);
    }
}

static bool states_space(lg_span comment, const char *label, char space[LG_SPACE_NAME_BYTES])
{
    return lg_span_take(&comment, label) && lg_notes_set_space(space, comment);
}

/* These comments describe the format of one file, and would be false in another. */
static bool is_syntax(lg_span comment)
{
    return lg_span_take(&comment, " Output bit depth") ||
           lg_span_take(&comment, " panasonic vlt file") ||
           lg_span_take(&comment, " source vlt file");
}

void lg_notes_read_comment(lg_look_notes *notes, lg_span comment)
{
    if (is_syntax(comment))
        return;
    if (!notes->title[0] && lg_span_take(&comment, " Title :"))
        lg_notes_set_title(notes, comment);
    else if (!states_space(comment, " Input space :", notes->input_space) &&
             !states_space(comment, " Output space :", notes->output_space))
        lg_notes_add_comment(notes, comment);
}

/* A caller's field need not be terminated. */
#define FIELD(field) ((lg_span){(field), (field) + strnlen(field, sizeof(field))})

lg_status lg_notes_import_space(char space[LG_SPACE_NAME_BYTES], lg_span name, lg_error *error)
{
    if (lg_span_is_empty(name) || lg_notes_set_space(space, name))
        return LG_OK;
    return lg_fail(error, LG_ERROR_ARGUMENT, "%s: no colour space has that name",
                   lg_span_excerpt(name).text);
}

lg_status lg_notes_import(lg_look_notes *ours, const lg_look_notes *theirs, lg_error *error)
{
    lg_look_notes given;
    LG_TRY(lg_sized_read(&given, sizeof given, theirs, "lg_look_notes", error));
    *ours = (lg_look_notes){.struct_size = sizeof *ours};
    lg_notes_set_title(ours, FIELD(given.title));
    lg_notes_add_comment(ours, FIELD(given.comments));
    LG_TRY(lg_notes_import_space(ours->input_space, FIELD(given.input_space), error));
    return lg_notes_import_space(ours->output_space, FIELD(given.output_space), error);
}

lg_status lg_notes_export(lg_look_notes *theirs, const lg_look_notes *ours, lg_error *error)
{
    return theirs ? lg_sized_write(theirs, ours, sizeof *ours, "lg_look_notes", error) : LG_OK;
}
