#include "folder/survey.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "folder/fingerprint.h"
#include "video/video.h"

enum {
    MOST_FILES = 10000000,
    LONGEST_NAME = 2 * PATH_MAX
};

typedef struct surveyor {
    const options *options;
    tally *tally;
    buffer items, *inputs;
    long files;
    size_t prefix;    /* of a path, which its output does not repeat */
    const char *root; /* and the folder that takes its place, or "" */
} surveyor;

size_t folder_length(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash + 1 - name) : 0;
}

/* By the name without extensions or case, so that one shard sees all who want the same output. */
static bool is_in_shard(const char *name, shard s)
{
    if (s.count < 2)
        return true;
    char stem[LONGEST_NAME];
    const size_t length = strlen(name);
    for (size_t i = 0; i <= length; i++)
        stem[i] = (char)tolower((unsigned char)name[i]);
    /* An extension has a letter; the number in "shot.0001.tif" tells files apart. */
    for (char *dot; *(dot = (char *)extension_of(stem)) && strlen(dot) <= sizeof ".m2ts" &&
                    strpbrk(dot, "abcdefghijklmnopqrstuvwxyz");)
        *dot = '\0';
    return (int)(fingerprint_text(stem) % s.count) == s.number - 1;
}

/* A clip in a container that is only read becomes Matroska. True if the name has changed. */
static bool name_output(char *name, identity file, picture_type format)
{
    const char *extension = NULL;
    if (file.kind == KIND_CLIP && !video_writes(name))
        extension = "mkv";
    else if (file.kind == KIND_PHOTO && format && picture_type_of_name(name) != format)
        extension = picture_extension(format);
    if (!extension)
        return false;
    const bool replaced = file.kind == KIND_CLIP || picture_type_of_name(name);
    const size_t kept = replaced ? (size_t)(extension_of(name) - name) : strlen(name);
    snprintf(name + kept, LONGEST_NAME - kept, ".%s", extension);
    return true;
}

static bool add_item(surveyor *s, const found_file *file, identity what, char *name,
                     lg_error *error)
{
    const picture_type format = s->options->photo.format;
    const bool is_renamed = name_output(name, what, format);
    const size_t input_size = strlen(file->path) + 1, name_size = strlen(name) + 1;
    item *it = malloc(sizeof *it + input_size + name_size);
    if (it) {
        const bool stays_jpeg = what.type == PICTURE_JPEG && (!format || format == PICTURE_JPEG);
        *it = (item){.id = {file->facts.st_dev, file->facts.st_ino},
                     .jpeg_bytes = stays_jpeg ? (double)file->facts.st_size : 0,
                     .is_clip = what.kind == KIND_CLIP,
                     .is_renamed = is_renamed};
        memcpy(it->input, file->path, input_size);
        it->name = memcpy(it->input + input_size, name, name_size);
        buffer_add(&s->items, (span){(const uint8_t *)&it, sizeof(item *)});
    }
    if (it && !s->items.failed && !s->inputs->failed)
        return true; /* NOLINT(clang-analyzer-unix.Malloc): the list has it */
    if (s->items.failed)
        free(it);
    return fail(error, "out of memory");
}

static void add_input(buffer *inputs, const struct stat *file)
{
    const file_id id = {file->st_dev, file->st_ino};
    buffer_add(inputs, (span){(const uint8_t *)&id, sizeof id});
}

/* `named` is for a file on the command line, which is never skipped in silence. */
static bool take_file(surveyor *s, const found_file *file, bool named, lg_error *error)
{
    if (++s->files > MOST_FILES)
        return fail(error, "there are over %d files, which is the limit; grade a folder at a time",
                    MOST_FILES);
    if (!file->problem && !file->passed_over)
        add_input(s->inputs, &file->facts);
    char name[LONGEST_NAME];
    const size_t length = strlen(file->path);
    snprintf(name, sizeof name - 8, "%s%s%s", s->root, *s->root ? "/" : "",
             file->path + (s->prefix < length ? s->prefix : length));
    /* A folder that cannot be read may hold any shard's files. */
    if (file->problem)
        tally_failure(s->tally, file->path, file->problem);
    if (file->problem || !is_in_shard(name, s->options->folder.shard))
        return true;
    if (file->passed_over) {
        tally_skip(s->tally, file->path, file->passed_over, named || file->notable);
        return true;
    }
    const identity what = identify_file(file->path);
    if (what.kind == KIND_PHOTO || what.kind == KIND_CLIP)
        return add_item(s, file, what, name, error);
    tally_skip(s->tally, file->path, what.format ? what.format : "neither a photo nor a clip",
               named || what.kind == KIND_FOREIGN);
    return true;
}

static bool visit(void *context, const found_file *file, lg_error *error)
{
    return take_file(context, file, false, error);
}

/* The last part of a folder's path, or of what "." and ".." stand for. */
static void name_folder(const char *folder, char name[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)walk_prefix_length(folder) - 1, folder);
    const char *last = path + folder_length(path);
    if ((strcmp(last, ".") == 0 || strcmp(last, "..") == 0) && !realpath(folder, path))
        path[0] = '\0';
    snprintf(name, PATH_MAX, "%s", path + folder_length(path));
}

/* A folder that is the only input is mirrored into the output; one of several keeps its name. */
static bool take_input(surveyor *s, const char *input, lg_error *error)
{
    char root[PATH_MAX] = "";
    found_file file = {.path = input};
    if (stat(input, &file.facts) != 0)
        file.problem = strerror(errno);
    s->root = root;
    bool ok;
    if (!file.problem && S_ISDIR(file.facts.st_mode)) {
        if (s->options->input_count > 1)
            name_folder(input, root);
        s->prefix = walk_prefix_length(input);
        ok = walk_folder(input, s->options->output, visit, s, error);
    } else {
        file.passed_over = S_ISREG(file.facts.st_mode) ? NULL : "a device or a pipe";
        s->prefix = folder_length(input);
        ok = take_file(s, &file, true, error);
    }
    s->root = "";
    return ok;
}

/* Among rivals, the input that keeps its name comes first. */
static int compare_items(const void *a, const void *b)
{
    const item *x = *(item *const *)a, *y = *(item *const *)b;
    const size_t m = folder_length(x->name), n = folder_length(y->name);
    int order = strncmp(x->name, y->name, m < n ? m : n);
    order = order ? order : (m > n) - (m < n);
    order = order ? order : strcmp(x->name, y->name);
    order = order ? order : x->is_renamed - y->is_renamed;
    return order ? order : strcmp(x->input, y->input);
}

/* A file that was named twice is graded once. */
static void find_rivals(survey *s)
{
    int kept = 0;
    const item *first = NULL;
    for (int i = 0; i < s->count; i++) {
        item *it = s->items[i];
        it->rival = first && strcmp(first->name, it->name) == 0 ? first : NULL;
        first = it->rival ? first : it;
        if (it->rival && compare_file_ids(&it->id, &first->id) == 0)
            free(it);
        else
            s->items[kept++] = it;
    }
    s->count = kept;
}

bool survey_inputs(survey *s, const options *o, tally *t, lg_error *error)
{
    *s = (survey){0};
    surveyor walker = {.options = o, .tally = t, .inputs = &s->inputs};
    bool ok = true;
    for (int i = 0; ok && i < o->input_count; i++)
        ok = take_input(&walker, o->inputs[i], error);
    s->items = (void *)walker.items.data;
    s->count = (int)(walker.items.size / sizeof(item *));
    if (!ok || !s->count)
        return ok;
    qsort(s->items, s->count, sizeof(item *), compare_items);
    qsort(s->inputs.data, s->inputs.size / sizeof(file_id), sizeof(file_id), compare_file_ids);
    find_rivals(s);
    return true;
}

void survey_free(survey *s)
{
    for (int i = 0; i < s->count; i++)
        free(s->items[i]);
    free(s->items);
    buffer_free(&s->inputs);
}

bool survey_has_input(const survey *s, const struct stat *file)
{
    const file_id id = {file->st_dev, file->st_ino};
    return bsearch(&id, s->inputs.data, s->inputs.size / sizeof id, sizeof id, compare_file_ids);
}
