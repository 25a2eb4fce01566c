/* HEIC: HEVC pictures in HEIF. */
#include "photo/heic/hevc.h"
#include "photo/heif/heif.h"

/* "mif1" and "msf1" name no codec. AVIF, which looks further, is left those that are its own. */
static bool recognize(span head)
{
    const span brand = span_from(head, 4);
    return span_starts(brand, LITERAL("ftyphei")) || span_starts(brand, LITERAL("ftyphev")) ||
           (heif_has_plain_brand(head) && !heif_lists_brand(head, "avi"));
}

#if LG_HAVE_LIBHEIF
static const heif_codec hevc = {
    .name = "HEVC",
    .item_type = "hvc1",
    .configuration_type = "hvcC",
    .brand = "heic",
    .extended_brand = "heix",
    .alpha_type = "urn:mpeg:hevc:2015:auxid:1",
    .depth_type = "urn:mpeg:hevc:2015:auxid:2",
    .default_quality = 62,
    .default_chroma = LG_CHROMA_420, /* which every reader takes */
    .reads_apple_gain_maps = true,
    .most_side = 1024,
    .most_pixels = 1024 * 1024,
    .tile_side = 1024, /* x265 leaks a little for each */
    .least_side = 64,
    .decoding_bytes = 12,
    .encoding_bytes = 50,
    .fixed_bytes = 8 << 20,
    .read_coding = hevc_read_coding,
    .is_whole = hevc_is_whole,
    .decode = hevc_decode,
    .encode = libheif_encode,
};
#endif

const photo_format heic_format = {
    .name = "HEIC",
    .noun = "a HEIC",
    .extensions = {"heic", "heif", "hif"},
    .media_type = "image/heic",
    .recognize = recognize,
#if LG_HAVE_LIBHEIF
    HEIF_FORMAT(&hevc),
#else
    .missing_library = "libheif",
#endif
};
