#include "photo/picture.h"

#include <sys/stat.h>

#include "cli/report.h"
#include "photo/still.h"
#include "system/file.h"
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

static bool read_picture(picture *p, const char *path, reading how, lg_error *error)
{
    buffer file = {0};
    still s = {0};
    lg_error why;
    const bool ok =
        load_file(path, SIZE_MAX, &file, &why) && still_decode(&s, span_of(&file), how, &why);
    *p = ok ? s.picture : (picture){0};
    if (ok)
        s.picture = (picture){0};
    still_free(&s);
    buffer_free(&file);
    return ok || fail(error, "%s: %s", path, why.message);
}

bool picture_read(picture *p, const char *path, int least_side, lg_error *error)
{
    return read_picture(p, path, (reading){.least_side = least_side}, error);
}

bool picture_read_header(picture *p, const char *path, lg_error *error)
{
    return read_picture(p, path, (reading){.header_only = true}, error);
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
