/* Adds a step from a file or by name. Only this file knows every kind that can be loaded. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <lutgrade/learn.h>

#include "base/error.h"
#include "base/file.h"
#include "base/sized.h"
#include "cdl/list.h"
#include "clf/read.h"
#include "learn/model.h"
#include "lut/formats.h"
#include "lut/lut.h"
#include "text/notes.h"

/* Adds whichever of the two is not NULL, and drops the caller's reference to it. */
static lg_status add_loaded(lg_look *look, lg_lut *lut, lg_model *model, float strength,
                            lg_error *error)
{
    const lg_status status = lut ? lg_look_add_lut(look, lut, strength, error)
                                 : lg_look_add_model(look, model, strength, error);
    lg_lut_destroy(lut);
    lg_model_destroy(model);
    return status;
}

/* A safetensors file opens with the 64-bit length of a JSON object. No text has those zeros. */
static bool is_model(const char *data, size_t size)
{
    return size > 8 && memcmp(data + 4, "\0\0\0\0{", 5) == 0;
}

/* One file on its way into a look. */
typedef struct loading {
    lg_look *look;
    float strength;
    lg_look_notes notes;
} loading;

static lg_status load_model(loading *l, const void *data, size_t size, const char *name,
                            lg_error *error)
{
    lg_model *model;
    LG_TRY(lg_model_read_memory(data, size, name, &model, error));
    l->notes.kind = LG_FILE_MODEL;
    memcpy(l->notes.input_space, model->input_space, sizeof model->input_space);
    memcpy(l->notes.output_space, model->output_space, sizeof model->output_space);
    return add_loaded(l->look, NULL, model, l->strength, error);
}

static lg_status load_lut(loading *l, lg_text *text)
{
    lg_lut *lut;
    LG_TRY(lg_lut_read_text(text, ", .spimtx, CLF, CDL", &lut));
    l->notes = lut->notes;
    return add_loaded(l->look, lut, NULL, l->strength, text->error);
}

static lg_status load_matrix(loading *l, lg_text *text)
{
    float matrix[12];
    l->notes.kind = LG_FILE_MATRIX;
    text->notes = &l->notes;
    LG_TRY(lg_spimtx_read(text, matrix));
    return lg_look_add_matrix(l->look, matrix, l->strength, text->error);
}

static lg_status load_cdl(loading *l, lg_text *text, const lg_element *root)
{
    lg_cdl_list *list;
    LG_TRY(lg_cdl_list_read(text, root, &list));
    l->notes = list->notes;
    const lg_status status =
        list->count == 1
            ? lg_look_add_cdl(l->look, &list->entries->cdl, false, l->strength, text->error)
            : lg_fail(text->error, LG_ERROR_DATA, "%s: it holds %d corrections, and a step is one",
                      text->name, list->count);
    lg_cdl_list_destroy(list);
    return status;
}

static lg_status load_xml(loading *l, lg_text *text)
{
    lg_element *root;
    lg_status status = lg_xml_read(text, &root);
    if (status == LG_OK)
        status = lg_element_is(root, "ProcessList")
                     ? lg_look_add_clf(l->look, text, root, l->strength, &l->notes)
                     : load_cdl(l, text, root);
    lg_xml_free(root);
    return status;
}

static lg_status load_text(loading *l, const void *data, size_t size, const char *name,
                           const lg_read_options *options, lg_error *error)
{
    lg_text text;
    LG_TRY(lg_lut_text_open(&text, data, size, name, options, error));
    const lg_status status = lg_text_is_xml(&text) ? load_xml(l, &text)
                             : lg_text_is_ale(text) || lg_text_is_edl(text)
                                 ? load_cdl(l, &text, NULL)
                             : lg_text_is_spimtx(text) ? load_matrix(l, &text)
                                                       : load_lut(l, &text);
    lg_text_close(&text);
    return status;
}

lg_status lg_look_add_memory(lg_look *look, const void *data, size_t size, const char *name,
                             const lg_read_options *options, float strength, lg_look_notes *notes,
                             lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(data, error);
    LG_TRY(lg_sized_check(notes, "lg_look_notes", error));
    name = name ? name : "the look";
    loading l = {look, .strength = strength};
    LG_TRY(is_model(data, size) ? load_model(&l, data, size, name, error)
                                : load_text(&l, data, size, name, options, error));
    return lg_notes_export(notes, &l.notes, error);
}

lg_status lg_look_load_file(lg_look *look, const char *path, const lg_read_options *options,
                            float strength, lg_look_notes *notes, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(path, error);
    void *data;
    size_t size;
    LG_TRY(lg_file_read(path, LG_MAX_LUT_BYTES, &data, &size, error));
    const lg_status status =
        lg_look_add_memory(look, data, size, path, options, strength, notes, error);
    free(data);
    return status;
}

lg_status lg_look_add_file(lg_look *look, const char *path, float strength, lg_error *error)
{
    return lg_look_load_file(look, path, NULL, strength, NULL, error);
}

static lg_status fail_unknown(const char *name, lg_error *error)
{
    return lg_fail(error, LG_ERROR_ARGUMENT, "%s: no built-in LUT or model has that name", name);
}

static bool is_listed(const char *name, const char *(*name_at)(int index))
{
    for (int i = 0; name_at(i); i++)
        if (strcmp(name, name_at(i)) == 0)
            return true;
    return false;
}

lg_status lg_look_add_builtin(lg_look *look, const char *name, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(name, error);
    lg_lut *lut = NULL;
    lg_model *model = NULL;
    if (is_listed(name, lg_lut_builtin_name))
        LG_TRY(lg_lut_create_builtin(name, &lut, error));
    else if (is_listed(name, lg_model_builtin_name))
        LG_TRY(lg_model_create_builtin(name, &model, error));
    else
        return fail_unknown(name, error);
    return add_loaded(look, lut, model, strength, error);
}

lg_status lg_builtin_notes(const char *name, lg_look_notes *notes, lg_error *error)
{
    LG_REQUIRE(name, error);
    LG_REQUIRE(notes, error);
    lg_look_notes ours = {.kind = LG_FILE_MODEL, .input_space = "srgb"};
    if (!is_listed(name, lg_model_builtin_name) && !lg_lut_builtin_notes(name, &ours))
        return fail_unknown(name, error);
    return lg_notes_export(notes, &ours, error);
}
