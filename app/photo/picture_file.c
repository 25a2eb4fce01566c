#include "photo/picture_file.h"

#include "base/file.h"
#include "photo/codec/still.h"
#include "photo/metadata/apple.h"

static bool decode(picture *p, span file, const char *name, decode_options how, lg_error *error)
{
    still s;
    lg_error why;
    const bool ok = photo_decode(&s, file, how, &why);
    *p = ok ? s.picture : (picture){0};
    if (ok)
        s.picture = (picture){0};
    still_free(&s);
    return ok || fail(error, "%s: %s", name, why.message);
}

bool picture_decode(picture *p, span file, const char *name, lg_error *error)
{
    return decode(p, file, name, (decode_options){0}, error);
}

static bool read_picture(picture *p, const char *path, decode_options how, lg_error *error)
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
    return read_picture(p, path, (decode_options){.least_side = least_side}, error);
}

bool picture_read_header(picture *p, const char *path, lg_error *error)
{
    if (!read_picture(p, path, (decode_options){.header_only = true}, error))
        return false;
    buffer_free(&p->profile);
    p->space = (color_space){0};
    return true;
}

buffer picture_content_identifier(const char *path)
{
    buffer file = {0}, identifier = {0};
    still s = {0};
    lg_error ignored;
    if (load_file(path, SIZE_MAX, &file, &ignored) &&
        photo_decode(&s, span_of(&file), (decode_options){.header_only = true}, &ignored))
        buffer_add(&identifier, apple_content_identifier(span_of(&s.metadata.exif)));
    still_free(&s);
    buffer_free(&file);
    return identifier;
}

bool picture_write(const picture *p, const destination *to, lg_error *error)
{
    const photo_format *format = photo_format_of_name(to->name);
    if (!format)
        return fail(error, "%s: the extension picks the format of a picture; use %s", to->name,
                    list_photo_formats(LIST_EXTENSIONS, 0).text);
    const lg_format pixels = storable_pixels(format, &p->format);
    still s = {0};
    buffer file = {0};
    lg_error why;
    const bool encoded =
        still_set_format(&s, format, &why) &&
        picture_create(&s.picture, &pixels, p->image.width, p->image.height, &why) &&
        picture_convert(p, &s.picture, &why) && still_encode(&s, &file, &why);
    const bool ok = encoded ? destination_save(to, span_of(&file), error)
                            : fail(error, "%s: %s", to->name, why.message);
    buffer_free(&file);
    still_free(&s);
    return ok;
}
