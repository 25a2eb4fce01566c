/* AVIF: AV1 pictures in HEIF. */
#include "photo/avif/libavif.h"
#include "photo/heif/heif.h"

static bool recognize(span head)
{
    return span_starts(span_from(head, 4), LITERAL("ftypavi")) ||
           (heif_has_plain_brand(head) && heif_lists_brand(head, "avi"));
}

#if LG_HAVE_LIBAVIF
/* The third byte of "av1C" has flags for 10 and 12 bits, grey, and subsampling across and down. */
static bool read_coding(span configuration, coding *c)
{
    const uint64_t flags = span_number(configuration, 2, 1, BIG);
    *c = (coding){!(flags & 0x40) ? 8
                  : flags & 0x20  ? 12
                                  : 10,
                  flags & 0x10,
                  .chroma = flags & 4   ? LG_CHROMA_420
                            : flags & 8 ? LG_CHROMA_422
                                        : LG_CHROMA_444};
    return configuration.size >= 4;
}

static const heif_codec av1 = {
    .name = "AV1",
    .item_type = "av01",
    .configuration_type = "av1C",
    .brand = "avif",
    .extended_brand = "avif",
    .alpha_type = "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
    .depth_type = "urn:mpeg:mpegB:cicp:systems:auxiliary:depth",
    .default_quality = 85,
    .default_chroma = LG_CHROMA_444,
    .has_limited_alpha = true,
    /* Not every browser shows a grid, so one picture goes as far as AV1's highest level. */
    .most_side = 8704,
    .most_pixels = 8192 * 4352,
    .tile_side = 1024,
    .decoding_bytes = 36,
    .encoding_bytes = 42,
    .fixed_bytes = 16 << 20,
    .read_coding = read_coding,
    .decode = libavif_decode,
    .encode = libavif_encode,
};
#endif

const photo_format avif_format = {
    .name = "AVIF",
    .noun = "an AVIF",
    .extensions = {"avif"},
    .media_type = "image/avif",
    .recognize = recognize,
#if LG_HAVE_LIBAVIF
    HEIF_FORMAT(&av1),
#else
    .missing_library = "libavif",
#endif
};
