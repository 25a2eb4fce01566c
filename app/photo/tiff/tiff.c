#include "photo/tiff/tiff.h"

/* Classic TIFF and BigTIFF, in either byte order. */
static bool recognize(span head)
{
    return span_starts(head, LITERAL("II*\0")) || span_starts(head, LITERAL("MM\0*")) ||
           span_starts(head, LITERAL("II+\0")) || span_starts(head, LITERAL("MM\0+"));
}

/* It stores no EXIF thumbnail, since readers would take that for a second page. */
const photo_format tiff_format = {
    .name = "TIFF",
    .noun = "a TIFF",
    .extensions = {"tif", "tiff"},
    .stores = STORES_U8 | STORES_U16 | STORES_F16 | STORES_F32 | STORES_LOSSLESSLY | STORES_ALPHA |
              STORES_PREMULTIPLIED | STORES_DATA_CHANNEL | STORES_HDR_TAGS,
    .used_by_raw = true,
    .params_size = sizeof(tiff_params),
    .recognize = recognize,
    .decode = tiff_decode,
    .encode = tiff_encode,
};
