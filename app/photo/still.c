#include "photo/still.h"

#include <string.h>

#include "base/error.h"
#include "photo/exif.h"
#include "photo/xmp.h"

static const struct codec {
    const char *name, *extensions[5];
    still_decoder *decode;
    still_encoder *encode;
} codecs[] = {
    [PICTURE_JPEG] = {"JPEG", {"jpg", "jpeg", "jpe", "jfif"}, decode_jpeg, encode_jpeg},
    [PICTURE_PNG] = {"PNG", {"png"}, decode_png, encode_png},
    [PICTURE_TIFF] = {"TIFF", {"tif", "tiff"}, decode_tiff, encode_tiff},
};

const char *picture_type_name(picture_type type)
{
    return codecs[type].name;
}

const char *picture_extension(picture_type type)
{
    return codecs[type].extensions[0];
}

picture_type picture_type_of_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (picture_type type = PICTURE_JPEG; dot && type <= PICTURE_TIFF; type++)
        for (const char *const *extension = codecs[type].extensions; *extension; extension++)
            if (strcasecmp(dot + 1, *extension) == 0)
                return type;
    return PICTURE_NONE;
}

picture_type picture_type_of_bytes(const void *data, size_t size)
{
    const span head = {data, size};
    if (span_starts(head, LITERAL("\xff\xd8\xff")))
        return PICTURE_JPEG;
    if (span_starts(head, LITERAL("\x89PNG\r\n\x1a\n")))
        return PICTURE_PNG;
    if (span_starts(head, LITERAL("II*\0")) || span_starts(head, LITERAL("MM\0*")) ||
        span_starts(head, LITERAL("II+\0")) || span_starts(head, LITERAL("MM\0+")))
        return PICTURE_TIFF;
    return PICTURE_NONE;
}

bool still_begin_pixels(still *s, lg_format format, uint64_t width, uint64_t height, reading how,
                        lg_error *error)
{
    if (!check_picture_size(width, height, error))
        return false;
    s->picture = (picture){format, {.width = (int)width, .height = (int)height}, .orientation = 1};
    return how.header_only || picture_create(&s->picture, &format, (int)width, (int)height, error);
}

bool still_decode(still *s, span file, reading how, lg_error *error)
{
    *s = (still){.type = picture_type_of_bytes(file.data, file.size)};
    if (!s->type)
        return fail(error, file.size ? "it is not a JPEG, a PNG or a TIFF" : "it is empty");
    if (!codecs[s->type].decode(s, file, how, error))
        return false;
    s->picture.orientation = exif_orientation(span_of(&s->metadata.exif));
    return !metadata_ran_out_of_memory(&s->metadata) || fail(error, "out of memory");
}

void still_free(still *s)
{
    picture_free(&s->picture);
    metadata_free(&s->metadata);
    *s = (still){0};
}

lg_format storable_format(picture_type type, const lg_format *format)
{
    if (type == PICTURE_JPEG)
        return is_planar(format) ? *format : rgb_format(LG_SAMPLE_U8, false);
    const bool deepened = type == PICTURE_PNG && format->sample != LG_SAMPLE_U8;
    lg_format stored = rgb_format(deepened ? LG_SAMPLE_U16 : format->sample, has_alpha(format));
    stored.premultiplied = type == PICTURE_TIFF && format->premultiplied;
    return stored;
}

bool still_encode(still *s, buffer *file, lg_error *error)
{
    metadata *m = &s->metadata;
    if (s->type != PICTURE_JPEG && m->extended_xmp.size) {
        xmp_erase(&m->xmp, XMP_EXTENSION);
        xmp_merge(&m->xmp, span_of(&m->extended_xmp));
        buffer_free(&m->extended_xmp);
    }
    return codecs[s->type].encode(s, file, error) &&
           ((!file->failed && !metadata_ran_out_of_memory(m)) || fail(error, "out of memory"));
}
