#include "lut/choosers.h"

#include <string.h>

#include <glib.h>

#include "base/file_list.h"
#include "base/hash.h"
#include "lut/content.h"

/* Names to the GArray of the indices that have them. */
typedef GHashTable name_index;

/* Names match in any letter case, and however their accents are composed. */
static char *key_of(const char *name, size_t length)
{
    char *valid = g_utf8_make_valid(name, (gssize)length), *folded = g_utf8_casefold(valid, -1);
    char *key = g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
    g_free(folded);
    g_free(valid);
    return key;
}

static void free_indices(void *indices)
{
    g_array_unref(indices);
}

static name_index *index_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_indices);
}

static const GArray *index_find(name_index *index, const char *name, size_t length)
{
    char *key = key_of(name, length);
    const GArray *found = g_hash_table_lookup(index, key);
    g_free(key);
    return found;
}

static void index_add(name_index *index, const char *name, size_t length, int value)
{
    GArray *indices = (GArray *)index_find(index, name, length);
    if (!indices)
        g_hash_table_insert(index, key_of(name, length),
                            indices = g_array_new(false, false, sizeof value));
    g_array_append_val(indices, value);
}

/* The length of a clip's name without ".mov" or the like. "Day 2.take 1" has no extension. */
static size_t length_without_media_extension(const char *name)
{
    const char *dot = extension_of(name);
    bool has_letter = false, plain = *dot && strlen(dot) <= strlen(".m2ts");
    for (const char *c = dot + 1; plain && *c; c++) {
        has_letter |= g_ascii_isalpha(*c);
        plain = g_ascii_isalnum(*c);
    }
    return plain && has_letter ? (size_t)(dot - name) : strlen(name);
}

typedef struct chooser {
    step_chooser calls; /* first, so that they can get back here */
    const step_settings *step;
    lut_loader loader;
    name_index *by_name, *by_reel;
    lg_cdl_list *list;
    file_list files;
} chooser;

static const GArray *candidates_for(const chooser *c, const char *path, const char *reel)
{
    const char *name = path + folder_length(path);
    const GArray *found = index_find(c->by_name, name, extension_of(name) - name);
    return found || !reel || !*reel ? found : index_find(c->by_reel, reel, strlen(reel));
}

static void destroy(step_chooser *self)
{
    chooser *c = (chooser *)self;
    g_hash_table_unref(c->by_name);
    g_hash_table_unref(c->by_reel);
    lg_cdl_list_destroy(c->list);
    file_list_free(&c->files);
    g_free(c);
}

static lg_cdl_entry entry_at(const lg_cdl_list *list, int index)
{
    lg_cdl_entry entry = {.struct_size = sizeof entry};
    lg_cdl_list_get(list, index, &entry, NULL);
    return entry;
}

static bool same_correction(const lg_cdl *a, const lg_cdl *b)
{
    bool same = a->saturation == b->saturation;
    for (int c = 0; c < 3; c++)
        same &= a->slope[c] == b->slope[c] && a->offset[c] == b->offset[c] &&
                a->power[c] == b->power[c];
    return same;
}

/* False if the candidates differ. */
static bool agreed_correction(const lg_cdl_list *list, const GArray *candidates, lg_cdl *cdl)
{
    *cdl = entry_at(list, g_array_index(candidates, int, 0)).cdl;
    for (guint i = 1; i < candidates->len; i++) {
        const lg_cdl other = entry_at(list, g_array_index(candidates, int, i)).cdl;
        if (!same_correction(cdl, &other))
            return false;
    }
    return true;
}

static bool choose_correction(const step_chooser *self, const char *path, const char *reel,
                              step_content *content, uint64_t *hash, lg_error *error)
{
    const chooser *c = (const chooser *)self;
    const char *file = c->step->text;
    if (!path)
        return fail(error, "%s holds %d corrections; choose one as %s#ID", file,
                    lg_cdl_list_count(c->list), file);
    const GArray *candidates = candidates_for(c, path, reel);
    lg_cdl cdl;
    if (!candidates)
        return fail(
            error, "%s has no correction for its name%s%s; to apply one to every input, give %s#ID",
            file, reel && *reel ? " or its reel, " : "", reel ? reel : "", file);
    if (!agreed_correction(c->list, candidates, &cdl))
        return fail(error, "%s has %u corrections for it, and they differ", file, candidates->len);
    return content_from_cdl(content, c->step, &cdl, hash, c->loader.warnings, error);
}

static void index_corrections(const lg_cdl_list *list, name_index *by_name, name_index *by_reel)
{
    for (int i = 0; i < lg_cdl_list_count(list); i++) {
        const lg_cdl_entry e = entry_at(list, i);
        const size_t stem = length_without_media_extension(e.name);
        index_add(by_name, e.name, strlen(e.name), i);
        if (e.name[stem])
            index_add(by_name, e.name, stem, i);
        /* A collection has only ids, which may be reels. */
        index_add(by_reel, *e.reel ? e.reel : e.name, strlen(*e.reel ? e.reel : e.name), i);
    }
}

static chooser *chooser_create(const step_settings *step, const lut_loader *loader)
{
    chooser *c = g_new(chooser, 1);
    *c = (chooser){{.destroy = destroy}, step, *loader, index_create(), .by_reel = index_create()};
    return c;
}

step_chooser *choose_from_list(lg_cdl_list *list, const step_settings *step,
                               const lut_loader *loader)
{
    chooser *c = chooser_create(step, loader);
    c->calls.choose = choose_correction;
    c->list = list;
    index_corrections(list, c->by_name, c->by_reel);
    return &c->calls;
}

bool find_correction(const lg_cdl_list *list, const char *id, const char *path, lg_cdl *cdl,
                     lg_error *error)
{
    name_index *by_name = index_create(), *by_reel = index_create();
    index_corrections(list, by_name, by_reel);
    const GArray *candidates = index_find(by_name, id, strlen(id));
    candidates = candidates ? candidates : index_find(by_reel, id, strlen(id));
    const bool ok = !candidates ? fail(error, "%s has no correction named %s", path, id)
                                : agreed_correction(list, candidates, cdl) ||
                                      fail(error, "%s has %u corrections named %s, and they differ",
                                           path, candidates->len, id);
    g_hash_table_unref(by_name);
    g_hash_table_unref(by_reel);
    return ok;
}

static bool load_candidate(const chooser *c, int index, step_content *content, uint64_t *hash,
                           lg_error *error)
{
    look_digest digest = {0};
    lut_loader loader = c->loader;
    loader.digest = &digest;
    const char *path = c->files.paths[index];
    const bool ok = c->step->kind == STEP_CDL
                        ? content_from_cdl_file(content, c->step, path, &loader, error)
                        : content_from_file(content, c->step, path, &loader, error);
    *hash = digest.chain;
    return ok;
}

static bool choose_file(const step_chooser *self, const char *path, const char *reel,
                        step_content *content, uint64_t *hash, lg_error *error)
{
    const chooser *c = (const chooser *)self;
    const GArray *candidates = path ? candidates_for(c, path, reel) : NULL;
    if (!candidates)
        return fail(error,
                    "%s is a folder, and %s; to see all of its LUTs on a picture, use lutgrade "
                    "preview --lut-dir",
                    c->step->text,
                    path ? "has no look with this file's name or reel"
                         : "there is no input to choose a look by");
    const int first = g_array_index(candidates, int, 0);
    uint64_t chosen, other;
    bool ok = load_candidate(c, first, content, &chosen, error);
    for (guint i = 1; ok && i < candidates->len; i++) {
        const int index = g_array_index(candidates, int, i);
        step_content unused;
        ok = load_candidate(c, index, &unused, &other, error) &&
             (other == chosen || fail(error, "both %s and %s are looks for it, and they differ",
                                      c->files.paths[first], c->files.paths[index]));
        lg_look_destroy(unused.look);
    }
    hash_bytes(hash, &chosen, sizeof chosen);
    return ok;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

step_chooser *choose_from_folder(const step_settings *step, const lut_loader *loader,
                                 lg_error *error)
{
    file_list files;
    if (!list_files(&files, step->text, step->kind == STEP_CDL ? names_cdl_file : may_be_lut,
                    compare_paths, loader->warnings, error))
        return NULL;
    chooser *c = chooser_create(step, loader);
    c->calls.choose = choose_file;
    c->files = files;
    for (int i = 0; i < files.count; i++) {
        const char *name = files.paths[i] + files.prefix; /* one in a subfolder matches nothing */
        index_add(c->by_name, name, extension_of(name) - name, i);
        index_add(c->by_reel, name, extension_of(name) - name, i);
    }
    return &c->calls;
}
