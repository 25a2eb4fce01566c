#include "photo/webp/webp.h"

static bool recognize(span head)
{
    return span_starts(head, LITERAL("RIFF")) && span_starts(span_from(head, 8), LITERAL("WEBP"));
}

#if LG_HAVE_LIBWEBP
static void describe(const storage *how, cJSON *info)
{
    if (how->quality || how->is_lossless)
        cJSON_AddNumberToObject(info, "quality", chosen_quality(how, WEBP_DEFAULT_QUALITY));
}

static double encoding_bytes(const photo_format *format, const still *source, int quality)
{
    (void)format;
    const picture *p = &source->picture;
    const bool is_lossless = quality ? quality == QUALITY_LOSSLESS : source->storage.is_lossless;
    return (double)p->image.width * p->image.height *
           (is_lossless || has_alpha(&p->format) ? 36 : 8);
}
#endif

const photo_format webp_format = {
    .name = "WebP",
    .noun = "a WebP",
    .extensions = {"webp"},
    .recognize = recognize,
#if LG_HAVE_LIBWEBP
    .stores = STORES_U8 | STORES_ALPHA | STORES_EXIF_THUMBNAIL | STORES_FRAMES,
    .decode = libwebp_decode,
    .encode = libwebp_encode,
    .describe = describe,
    .encoding_bytes = encoding_bytes,
#else
    .missing_library = "libwebp",
#endif
};
