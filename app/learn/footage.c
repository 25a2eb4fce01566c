#include "learn/footage.h"

#include <errno.h>
#include <string.h>

#include "base/file_list.h"
#include "learn/readers.h"
#include "learn/spaces.h"
#include "media/identify.h"
#include "media/one_picture.h"
#include "photo/picture_file.h"

enum {
    MOST_FRAMES = 8 /* of one clip */
};

/* ---- Files ---- */

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_file(const footage_files *files, const char *path, size_t prefix)
{
    char *copy = g_strdup(path);
    g_ptr_array_add(files->paths, copy);
    g_ptr_array_add(files->names, copy + prefix);
}

static bool add_folder(const footage_files *files, const char *folder, const reporter *warnings,
                       lg_error *error)
{
    file_list found;
    if (!list_files(&found, folder, is_footage, compare_paths, warnings, error))
        return false;
    const int count = found.count;
    for (int i = 0; i < count; i++)
        add_file(files, found.paths[i], found.prefix);
    file_list_free(&found);
    return count || fail(error, "%s has no photos or clips", folder);
}

bool footage_files_find(footage_files *files, path_list given, const reporter *warnings,
                        lg_error *error)
{
    *files = (footage_files){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()};
    for (int i = 0; i < given.count; i++) {
        const char *path = given.paths[i];
        struct stat status;
        if (stat(path, &status) != 0)
            return fail(error, "%s: %s", path, strerror(errno));
        if (S_ISREG(status.st_mode))
            add_file(files, path, folder_length(path));
        else if (!S_ISDIR(status.st_mode))
            return fail(error, "%s is neither a file nor a folder", path);
        else if (!add_folder(files, path, warnings, error))
            return false;
    }
    return true;
}

void footage_files_free(footage_files *files)
{
    g_clear_pointer(&files->paths, g_ptr_array_unref);
    g_clear_pointer(&files->names, g_ptr_array_unref);
}

static char *identity_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

void footage_files_separate(footage_files *a, footage_files *b)
{
    const footage_files *shorter = a->paths->len < b->paths->len ? a : b;
    const footage_files *longer = shorter == a ? b : a;
    GHashTable *kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < shorter->paths->len; i++)
        g_hash_table_add(kept, identity_of(shorter->paths->pdata[i]));
    for (guint i = longer->paths->len; i-- > 0 && longer->paths->len > 1;) {
        char *identity = identity_of(longer->paths->pdata[i]);
        if (g_hash_table_contains(kept, identity)) {
            g_ptr_array_remove_index(longer->names, i);
            g_ptr_array_remove_index(longer->paths, i);
        }
        g_free(identity);
    }
    g_hash_table_unref(kept);
}

/* ---- Pictures ---- */

/* What is taken from one file. */
typedef struct reading {
    const footage_settings *settings;
    const color_space *to;
    footage *side;
    const char *path, *name;
    int most, count;
    lg_thumbnail *thumbnails[MOST_FRAMES];
    medium kind;
    color_space space;
    bool failed;
    lg_error error;
} reading;

static bool add_picture(reading *r, const picture *p, look_input input, double aspect)
{
    input.name = r->name;
    example_side side = {p, .input = input};
    resolved_look conversion;
    lg_error why;
    const bool ok = resolve_conversion(&conversion, r->settings->in_spaces, input, r->to, &why) &&
                    convert_side(r->settings->run, &side, &conversion, &why) &&
                    lg_thumbnail_create(&side.picture->format, &side.picture->image, (float)aspect,
                                        &r->thumbnails[r->count], &why) == LG_OK;
    r->count += ok;
    r->kind = input.kind;
    r->space = conversion.input;
    r->space.icc = (span){0};
    resolved_look_free(&conversion);
    picture_free(&side.converted);
    r->failed = !ok;
    return ok || fail(&r->error, "%s: %s", r->path, why.message);
}

static bool add_frame(void *context, const video_frame *frame)
{
    reading *r = context;
    return add_picture(r, &frame->picture, frame->input, frame->aspect) && r->count < r->most;
}

static void read_file(void *context, int index)
{
    reading *r = (reading *)context + index;
    const footage_settings *s = r->settings;
    conversion_look conversion;
    picture photo;
    if (!photo_format_of_file(r->path)) {
        if (!video_sample_frames(s->run, s->video,
                                 conversion_look_init(&conversion, s->in_spaces, NULL), r->path,
                                 r->most, add_frame, r, &r->error))
            r->failed = true;
    } else if (picture_read(&photo, r->path, ALIGNMENT_SIDE, &r->error)) {
        add_picture(r, &photo, photo_look_input(&photo, r->path), 1);
        picture_free(&photo);
    } else {
        r->failed = true;
    }
}

static bool can_be_stated(const color_space *s)
{
    char name[LG_SPACE_NAME_BYTES];
    color_space_note(s, name);
    return *name && s->formula.kind != LG_COLOR_SDR && !color_space_is_linear(s);
}

static void collect(const reading *r)
{
    footage *f = r->side;
    if (!r->count)
        return;
    if (!f->count) {
        f->kind = r->kind;
        f->space = r->space;
    }
    if (!can_be_stated(&r->space) || !color_spaces_equal(&f->space, &r->space))
        f->space = (color_space){0};
    f->is_known |= space_is_known(&r->space, r->kind) || r->space.formula.kind != LG_COLOR_SDR;
    for (int i = 0; i < r->count; i++)
        f->thumbnails[f->count++] = r->thumbnails[i];
}

footage footage_of(const footage_files *files, int first, int count)
{
    return (footage){{(const char *const *)files->paths->pdata + first, count},
                     .names = (const char *const *)files->names->pdata + first};
}

void footage_clear(footage *f)
{
    for (int i = 0; i < f->count; i++)
        lg_thumbnail_destroy(f->thumbnails[i]);
    *f = (footage){f->paths, .names = f->names};
}

bool footage_read(footage *const *sides, int count, int most, const color_space *space,
                  const footage_settings *settings, lg_error *error)
{
    reading *readings = g_new(reading, (size_t)count * most), *end = readings;
    for (int s = 0; s < count; s++) {
        footage *f = sides[s];
        footage_clear(f);
        const int files = MIN(f->paths.count, most);
        for (int i = 0; i < files; i++) {
            const int index = (int)((int64_t)i * f->paths.count / files);
            *end++ = (reading){settings,
                               space,
                               f,
                               f->paths.paths[index],
                               f->names[index],
                               .most = MIN(most / files, MOST_FRAMES)};
        }
    }
    read_side_by_side(settings->run, read_file, readings, (int)(end - readings));
    for (const reading *r = readings; r < end; r++)
        collect(r);
    bool ok = true;
    for (const reading *r = readings; ok && r < end; r++) {
        if (!r->side->count)
            ok = fail(error, "%s", r->error.message);
        else if (r->failed)
            report_warning(settings->run->reporter, "left out %s%s", r->count ? "the rest of " : "",
                           r->error.message);
    }
    g_free(readings);
    return ok;
}
