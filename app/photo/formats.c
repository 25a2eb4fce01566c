#include "photo/formats.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "photo/codec/still.h"

/* Each is defined in its own folder. Add new ones at the end; see photo_format_number. */
extern const photo_format jpeg_format, png_format, tiff_format, heic_format, avif_format,
    webp_format, exr_format, dpx_format;
const photo_format *const photo_formats[] = {&jpeg_format, &png_format,  &tiff_format,
                                             &heic_format, &avif_format, &webp_format,
                                             &exr_format,  &dpx_format,  NULL};

const photo_format *photo_format_of_bytes(span head)
{
    const photo_format *const *f = photo_formats;
    while (*f && !(*f)->recognize(head))
        f++;
    return *f;
}

const photo_format *photo_format_of_file(const char *path)
{
    buffer head = {0};
    if (is_regular_file(path)) /* even opening a pipe would disturb its writer */
        load_file(path, PHOTO_HEAD_BYTES, &head, &(lg_error){0});
    const photo_format *format = photo_format_of_bytes(span_of(&head));
    buffer_free(&head);
    return format;
}

const photo_format *photo_format_of_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (const photo_format *const *f = photo_formats; dot && *f; f++)
        for (const char *const *extension = (*f)->extensions; *extension; extension++)
            if (strcasecmp(dot + 1, *extension) == 0)
                return *f;
    return NULL;
}

int photo_format_number(const photo_format *format)
{
    for (int i = 0; photo_formats[i]; i++)
        if (photo_formats[i] == format)
            return i + 1;
    return 0;
}

bool photo_format_is_later(const photo_format *format)
{
    return photo_format_number(format) > photo_format_number(&tiff_format);
}

static bool is_listed(const photo_format *format, unsigned features)
{
    return format_stores(format, features) && !format->missing_library;
}

format_list list_photo_formats(list_style style, unsigned features)
{
    int left = 0;
    for (const photo_format *const *f = photo_formats; *f; f++)
        left += is_listed(*f, features);
    format_list list = {""};
    for (const photo_format *const *f = photo_formats; *f; f++) {
        if (!is_listed(*f, features))
            continue;
        const char *word = style == LIST_NAMES   ? (*f)->name
                           : style == LIST_NOUNS ? (*f)->noun
                                                 : (*f)->extensions[0];
        const char *separator = --left == 0             ? ""
                                : style == LIST_CHOICES ? "|"
                                : left == 1             ? " or "
                                                        : ", ";
        const size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%s%s",
                 style == LIST_EXTENSIONS ? "." : "", word, separator);
    }
    return list;
}

bool photo_decode(still *s, span file, decode_options how, lg_error *error)
{
    const photo_format *format = photo_format_of_bytes(file);
    if (format)
        return still_decode(s, format, file, how, error);
    *s = (still){0};
    return file.size ? fail(error, "it is not %s", list_photo_formats(LIST_NOUNS, 0).text)
                     : fail(error, "it is empty");
}
