#include "photo/picture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"
#include "folder/kind.h"
#include "folder/walk.h"
#include "photo/still.h"
#include "system/output.h"

picture_type picture_type_of_file(const char *path)
{
    struct stat facts;
    buffer head = {0};
    lg_error ignored;
    /* Even opening a pipe would disturb it. */
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        load_file(path, 8, &head, &ignored);
    const picture_type type = picture_type_of_bytes(head.data, head.size);
    buffer_free(&head);
    return type;
}

bool picture_decode(picture *p, const void *data, size_t size, const char *name, int least_side,
                    lg_error *error)
{
    still s;
    lg_error why;
    const bool ok = still_decode(&s, (span){data, size}, (reading){.least_side = least_side}, &why);
    *p = ok ? s.picture : (picture){0};
    if (ok)
        s.picture = (picture){0};
    still_free(&s);
    return ok || fail(error, "%s: %s", name, why.message);
}

bool picture_read(picture *p, const char *path, int least_side, lg_error *error)
{
    buffer file = {0};
    lg_error why;
    *p = (picture){0};
    const bool ok = load_file(path, SIZE_MAX, &file, &why)
                        ? picture_decode(p, file.data, file.size, path, least_side, error)
                        : fail(error, "%s: %s", path, why.message);
    buffer_free(&file);
    return ok;
}

static bool convert(const picture *from, const lg_format *format, picture *to, lg_error *error)
{
    lg_look *nothing = NULL;
    lg_plan *plan = NULL;
    const bool ok = picture_create(to, format, from->image.width, from->image.height, error) &&
                    lg_look_create(&nothing, error) == LG_OK &&
                    lg_plan_create(nothing, &from->format, format, NULL, &plan, error) == LG_OK &&
                    lg_plan_apply(plan, &from->image, &to->image, NULL, error) == LG_OK;
    lg_plan_destroy(plan);
    lg_look_destroy(nothing);
    return ok;
}

static bool write_picture(const picture *p, picture_type type, int descriptor, lg_error *error)
{
    const lg_format format = storable_format(type, &p->format);
    still s = {.type = type};
    buffer file = {0};
    const bool ok = convert(p, &format, &s.picture, error) && still_encode(&s, &file, error) &&
                    save_bytes(descriptor, span_of(&file), error);
    buffer_free(&file);
    still_free(&s);
    return ok;
}

bool picture_write(const picture *p, const char *path, const options *o, lg_error *error)
{
    const picture_type type = picture_type_of_name(path);
    if (!type)
        return fail(
            error, "%s: the extension picks the format of a picture; use .jpg, .png or .tif", path);
    output out;
    lg_error why;
    if (!output_begin(&out, path, o, error))
        return false;
    if (write_picture(p, type, out.descriptor, &why))
        return output_commit(&out, error);
    output_abandon(&out);
    return fail(error, "%s: %s", path, why.message);
}

static bool list_file(void *context, const found_file *file, lg_error *error)
{
    buffer *paths = context;
    if (file->problem)
        return fail(error, "%s: %s", file->path, file->problem);
    if (file->passed_over || identify_file(file->path).kind != KIND_PHOTO)
        return true;
    char *path = strdup(file->path);
    if (path)
        buffer_add(paths, (span){(const uint8_t *)&path, sizeof path});
    if (path && !paths->failed)
        return true;
    free(path);
    return fail(error, "out of memory");
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool picture_list_folder(picture_list *list, const char *folder, lg_error *error)
{
    buffer paths = {0};
    const bool ok = walk_folder(folder, NULL, list_file, &paths, error);
    *list = (picture_list){(int)(paths.size / sizeof(char *)), (void *)paths.data,
                           walk_prefix_length(folder)};
    if (!ok)
        picture_list_free(list);
    else if (list->count)
        qsort(list->paths, list->count, sizeof *list->paths, compare_paths);
    return ok;
}

void picture_list_free(picture_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (picture_list){0};
}
