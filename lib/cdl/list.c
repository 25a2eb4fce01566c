#include "cdl/list.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "text/notes.h"

enum {
    LONGEST_NAME = 4096
};

lg_status lg_cdl_list_add(lg_cdl_list *list, const lg_text *text, lg_span name, lg_span reel,
                          const lg_cdl *cdl)
{
    if (list->count == LG_MAX_CDL_ENTRIES)
        return lg_text_fail(text, LG_ERROR_LIMIT, "a file may hold at most %d corrections",
                            LG_MAX_CDL_ENTRIES);
    if (name.end - name.at > LONGEST_NAME || reel.end - reel.at > LONGEST_NAME)
        return lg_text_fail(text, LG_ERROR_LIMIT, "a name may have at most %d bytes", LONGEST_NAME);
    if (list->count == list->capacity) {
        const int capacity = 2 * list->capacity + 4;
        lg_cdl_entry *entries = realloc(list->entries, capacity * sizeof *entries);
        if (!entries)
            return lg_fail_memory(text->error);
        list->entries = entries;
        list->capacity = capacity;
    }
    const size_t name_size = 2 * (name.end - name.at) + 1, reel_size = 2 * (reel.end - reel.at) + 1;
    char *strings = malloc(name_size + reel_size);
    if (!strings)
        return lg_fail_memory(text->error);
    lg_span_copy(strings, name_size, name);
    lg_span_copy(strings + name_size, reel_size, reel);
    list->entries[list->count++] =
        (lg_cdl_entry){sizeof(lg_cdl_entry), strings, strings + name_size, *cdl};
    return LG_OK;
}

static lg_status fill(lg_text *text, const lg_element *root, lg_cdl_list *list)
{
    if (text->size > LG_MAX_CDL_BYTES)
        return lg_fail(text->error, LG_ERROR_LIMIT, "%s: a file of CDLs may have at most %d MiB",
                       text->name, LG_MAX_CDL_BYTES >> 20);
    if (root)
        LG_TRY(lg_cdl_xml_read(text, root, list));
    else if (lg_text_is_ale(*text))
        LG_TRY(lg_ale_read(text, list));
    else if (lg_text_is_edl(*text))
        LG_TRY(lg_edl_read(text, list));
    else
        return lg_fail(text->error, LG_ERROR_DATA, "%s: %s", text->name,
                       lg_span_is_empty(text->rest) ? "the file is empty"
                                                    : "not a .cc, .ccc, .cdl, ALE or EDL file");
    if (!list->count)
        return lg_fail(text->error, LG_ERROR_DATA, "%s: it holds no CDL: it has no %s", text->name,
                       root ? "ColorCorrection" : "values for ASC_SOP or ASC_SAT");
    return LG_OK;
}

lg_status lg_cdl_list_read(lg_text *text, const lg_element *root, lg_cdl_list **list)
{
    lg_cdl_list *made = calloc(1, sizeof *made);
    if (!made)
        return lg_fail_memory(text->error);
    made->notes.kind = LG_FILE_CDL;
    const lg_status status = fill(text, root, made);
    if (status == LG_OK)
        *list = made;
    else
        lg_cdl_list_destroy(made);
    return status;
}

lg_status lg_cdl_list_read_memory(const void *data, size_t size, const char *name,
                                  const lg_read_options *options, lg_cdl_list **list,
                                  lg_error *error)
{
    LG_CLEAR_OUTPUT(list, error);
    LG_REQUIRE(data, error);
    lg_text text;
    LG_TRY(
        lg_text_open(&text, data, size, LG_MAX_CDL_BYTES, name ? name : "the CDL", options, error));
    lg_element *root = NULL;
    lg_status status = lg_text_is_xml(&text) ? lg_xml_read(&text, &root) : LG_OK;
    if (status == LG_OK)
        status = lg_cdl_list_read(&text, root, list);
    lg_xml_free(root);
    lg_text_close(&text);
    return status;
}

int lg_cdl_list_is_by_clip(const lg_cdl_list *list)
{
    return list && (list->count > 1 || list->has_bare_clips);
}

int lg_cdl_list_count(const lg_cdl_list *list)
{
    return list ? list->count : 0;
}

lg_status lg_cdl_list_get(const lg_cdl_list *list, int index, lg_cdl_entry *entry, lg_error *error)
{
    LG_REQUIRE(list, error);
    if (index < 0 || index >= list->count)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the list has no correction %d", index);
    return lg_sized_write(entry, &list->entries[index], sizeof *entry, "lg_cdl_entry", error);
}

lg_status lg_cdl_list_get_notes(const lg_cdl_list *list, lg_look_notes *notes, lg_error *error)
{
    LG_REQUIRE(list, error);
    LG_REQUIRE(notes, error);
    return lg_notes_export(notes, &list->notes, error);
}

void lg_cdl_list_destroy(lg_cdl_list *list)
{
    if (!list)
        return;
    for (int i = 0; i < list->count; i++)
        free((char *)list->entries[i].name);
    free(list->entries);
    free(list);
}
