#include "photo/dpx/dpx.h"
#include "photo/metadata/exif.h"

#define DAMAGED "it is a damaged DPX: "

typedef struct header {
    span bytes;
    bool is_big_endian;
} header;

static uint32_t field(const header *h, int offset, int size)
{
    return (uint32_t)span_number(h->bytes, offset, size, h->is_big_endian);
}

/* 0 where the header leaves it undefined. */
static uint32_t optional_field(const header *h, int offset, int size)
{
    const uint32_t value = field(h, offset, size);
    return value == DPX_UNDEFINED >> (32 - 8 * size) ? 0 : value;
}

static bool read_layout(const header *h, dpx_layout *l, lg_error *error)
{
    const uint32_t descriptor = field(h, DPX_DESCRIPTOR, 1), depth = field(h, DPX_DEPTH, 1),
                   packing = optional_field(h, DPX_PACKING, 2);
    if (field(h, DPX_ELEMENTS, 2) > 1)
        return fail(error, "it is a DPX of several image elements, and only those of one are read");
    if (descriptor != DPX_LUMA && (descriptor < DPX_RGB || descriptor > DPX_ABGR))
        return fail(error, "it is a DPX with descriptor %u; only RGB, RGBA and grey ones are read",
                    descriptor);
    if (depth != 8 && depth != 10 && depth != 12 && depth != 16)
        return fail(error, "it is a DPX of %u bits; only 8, 10, 12 and 16 are read", depth);
    if (optional_field(h, DPX_ENCODING, 2) || optional_field(h, DPX_SIGNED, 4) == 1)
        return fail(error,
                    "it is a DPX with run-length coding or signed samples, which is not read");
    if (packing > DPX_FILLED_LOW)
        return fail(error, DAMAGED "there is no packing %u", packing);
    *l = (dpx_layout){!h->is_big_endian, (int)depth, packing, descriptor};
    return true;
}

/* Some writers do not pad rows to whole words, and some state padding that they leave out. */
static bool find_stride(const header *h, const still *s, span data, size_t *stride, lg_error *error)
{
    const lg_image *image = &s->picture.image;
    const uint64_t bare = dpx_row_bytes(s->storage.params, image->width),
                   whole = (bare + 3) / 4 * 4,
                   stated = whole + optional_field(h, DPX_ROW_PADDING, 4);
    *stride = stated * image->height <= data.size  ? stated
              : whole * image->height <= data.size ? whole
                                                   : bare;
    /* Without its header's word for the size, a file that is cut short could pass for such a one.
     */
    return (*stride == stated ||
            h->bytes.size + data.size >= optional_field(h, DPX_FILE_BYTES, 4)) &&
                   *stride * image->height <= data.size
               ? true
               : fail(error, DAMAGED "it is cut short");
}

/* Writers call anything linear or logarithmic, so only BT.709 is believed. */
static void read_metadata(const header *h, metadata *m)
{
    static const int exif_orientations[] = {1, 2, 4, 3, 5, 6, 8, 7};
    const uint32_t orientation = field(h, DPX_ORIENTATION, 2),
                   across = optional_field(h, DPX_ASPECT, 4),
                   down = optional_field(h, DPX_ASPECT + 4, 4), time = field(h, DPX_TIMECODE, 4);
    if (orientation < COUNT(exif_orientations))
        m->exif = exif_minimal(exif_orientations[orientation], false);
    if (field(h, DPX_TRANSFER, 1) == DPX_BT709)
        m->color.space = color_space_named("bt709", SPACE_TAGGED, "its header");
    m->pixel_aspect = across && down ? (double)across / down : 0;
    /* Writers that have no timecode leave zeros. */
    m->timecode = (packed_timecode){
        time && time != DPX_UNDEFINED && optional_field(h, DPX_INDUSTRY_BYTES, 4), time};
    buffer_add(&m->native, h->bytes);
}

bool dpx_decode(still *s, span file, decode_options how, lg_error *error)
{
    header h = {file, span_starts(file, LITERAL("SDPX"))};
    dpx_layout *layout = s->storage.params;
    const uint32_t offset = field(&h, DPX_DATA_OFFSET, 4);
    if (offset < DPX_FILM_HEADER || offset > file.size)
        return fail(error, DAMAGED "its header is cut short");
    h.bytes.size = offset;
    if (!check_metadata_size(offset, error) || !read_layout(&h, layout, error))
        return false;
    const lg_format format = rgb_format(layout->depth == 8 ? LG_SAMPLE_U8 : LG_SAMPLE_U16,
                                        layout->descriptor >= DPX_RGBA);
    const span data = span_from(file, offset);
    size_t stride;
    if (!still_create_picture(s, format, field(&h, DPX_WIDTH, 4), field(&h, DPX_HEIGHT, 4), how,
                              error) ||
        !find_stride(&h, s, data, &stride, error))
        return false;
    s->storage.model = layout->descriptor == DPX_LUMA ? MODEL_GREY : MODEL_RGB;
    s->storage.depth = layout->depth;
    s->storage.coding = "uncompressed";
    read_metadata(&h, &s->metadata);
    const lg_image *image = &s->picture.image;
    for (int y = 0; !how.header_only && y < image->height; y++)
        dpx_unpack_row(layout, data.data + y * stride, image_row(image, 0, y), image->width);
    return true;
}
