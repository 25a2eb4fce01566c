#include "photo/picture_file.h"

#include "base/file.h"
#include "photo/still.h"

picture_type picture_type_of_file(const char *path)
{

    buffer head = {0};
    lg_error ignored;
    /* Even opening a pipe would disturb it. */
    if (is_regular_file(path))
        load_file(path, 8, &head, &ignored);
    const picture_type type = picture_type_of_bytes(head.data, head.size);
    buffer_free(&head);
    return type;
}

static bool decode(picture *p, span file, const char *name, reading how, lg_error *error)
{
    still s;
    lg_error why;
    const bool ok = still_decode(&s, file, how, &why);
    *p = ok ? s.picture : (picture){0};
    if (ok)
        s.picture = (picture){0};
    still_free(&s);
    return ok || fail(error, "%s: %s", name, why.message);
}

bool picture_decode(picture *p, span file, const char *name, lg_error *error)
{
    return decode(p, file, name, (reading){0}, error);
}

static bool read_picture(picture *p, const char *path, reading how, lg_error *error)
{
    buffer file = {0};
    lg_error why;
    const bool ok = load_file(path, SIZE_MAX, &file, &why)
                        ? decode(p, span_of(&file), path, how, error)
                        : fail(error, "%s: %s", path, why.message);
    buffer_free(&file);
    return ok;
}

bool picture_read(picture *p, const char *path, int least_side, lg_error *error)
{
    return read_picture(p, path, (reading){.least_side = least_side}, error);
}

bool picture_read_header(picture *p, const char *path, lg_error *error)
{
    return read_picture(p, path, (reading){.header_only = true}, error);
}

bool picture_write(const picture *p, const destination *to, lg_error *error)
{
    still s = {.type = picture_type_of_name(to->name)};
    if (!s.type)
        return fail(error,
                    "%s: the extension picks the format of a picture; use .jpg, .png or .tif",
                    to->name);
    const lg_format format = storable_format(s.type, &p->format);
    buffer file = {0};
    lg_error why;
    const bool ok = picture_create(&s.picture, &format, p->image.width, p->image.height, &why) &&
                            picture_convert(p, &s.picture, &why) && still_encode(&s, &file, &why)
                        ? destination_save(to, span_of(&file), error)
                        : fail(error, "%s: %s", to->name, why.message);
    buffer_free(&file);
    still_free(&s);
    return ok;
}
