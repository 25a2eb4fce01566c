#include <math.h>
#include <string.h>

#include "photo/codec/plate.h"
#include "photo/dpx/dpx.h"

int dpx_stored_depth(const lg_format *pixels, int source_depth)
{
    const bool is_between = source_depth == 10 || source_depth == 12;
    return pixels->sample == LG_SAMPLE_U8 ? 8 : is_between ? source_depth : 16;
}

static void set_field(const still *s, uint8_t *header, int offset, int size, uint32_t value)
{
    const dpx_layout *l = s->storage.params;
    store_number(header + offset, value, size, !l->is_little_endian);
}

/* An undefined number is all ones, and an undefined text all zeros. */
static void start_header(const still *s, uint8_t *header)
{
    static const int numbers[][2] = {{20, 4},    {DPX_KEY, 4}, {DPX_REFERENCES, 16}, {852, 504},
                                     {1408, 24}, {1620, 24},   {1712, 20},           {1920, 52}};
    const dpx_layout *l = s->storage.params;
    const metadata *m = &s->metadata;
    for (int i = 0; i < COUNT(numbers); i++)
        memset(header + numbers[i][0], 0xff, numbers[i][1]);
    set_field(s, header, 0, 4, (uint32_t)span_number(LITERAL("SDPX"), 0, 4, BIG));
    memcpy(header + DPX_VERSION, "V2.0", sizeof "V2.0");
    set_field(s, header, DPX_GENERIC_BYTES, 4, DPX_FILM_HEADER);
    set_field(s, header, DPX_INDUSTRY_BYTES, 4, DPX_USER_DATA - DPX_FILM_HEADER);
    set_field(s, header, DPX_REFERENCES, 4, 0);
    set_field(s, header, DPX_REFERENCES + 8, 4, (1U << l->depth) - 1);
    set_field(s, header, DPX_ASPECT, 4, lround(1000 * (m->pixel_aspect > 0 ? m->pixel_aspect : 1)));
    set_field(s, header, DPX_ASPECT + 4, 4, 1000);
    if (m->timecode.is_set)
        set_field(s, header, DPX_TIMECODE, 4, m->timecode.packed);
}

static void state_space(const color_space *space, uint8_t *header)
{
    const bool is_known = color_space_is_set(space) && space->origin != SPACE_ASSUMED,
               is_video = is_known && color_space_is_plain_sdr(space),
               is_log = is_known && color_space_is_scene(space) && !color_space_is_linear(space);
    header[DPX_TRANSFER] = is_video ? DPX_BT709 : is_log ? DPX_LOGARITHMIC : DPX_USER_DEFINED;
    header[DPX_COLORIMETRY] = is_video ? DPX_BT709 : DPX_USER_DEFINED;
}

static void describe_pixels(const still *s, uint8_t *header, size_t offset, size_t size)
{
    const dpx_layout *l = s->storage.params;
    const uint32_t fields[][3] = {{DPX_DATA_OFFSET, 4, offset},
                                  {DPX_FILE_BYTES, 4, size},
                                  {DPX_ELEMENTS, 2, 1},
                                  {DPX_WIDTH, 4, s->picture.image.width},
                                  {DPX_HEIGHT, 4, s->picture.image.height},
                                  {DPX_DESCRIPTOR, 1, l->descriptor},
                                  {DPX_DEPTH, 1, l->depth},
                                  {DPX_PACKING, 2, l->packing},
                                  {DPX_ELEMENT_OFFSET, 4, offset},
                                  {DPX_ROW_PADDING, 4, 0},
                                  {DPX_END_PADDING, 4, 0}};
    for (int i = 0; i < COUNT(fields); i++)
        set_field(s, header, (int)fields[i][0], (int)fields[i][1], fields[i][2]);
}

static void choose_layout(const still *s, dpx_layout *l)
{
    const int depth = dpx_stored_depth(&s->picture.format, s->storage.depth);
    if (depth != l->depth)
        l->packing = depth % 8 ? DPX_FILLED_HIGH : DPX_PACKED;
    l->depth = depth;
    if (!has_alpha(&s->picture.format))
        l->descriptor = s->storage.model == MODEL_GREY ? DPX_LUMA : DPX_RGB;
    else if (l->descriptor != DPX_ABGR)
        l->descriptor = DPX_RGBA;
}

bool dpx_encode(still *s, buffer *file, lg_error *error)
{
    dpx_layout *layout = s->storage.params;
    const lg_image *image = &s->picture.image;
    const buffer *kept = &s->metadata.native;
    if (!still_prepare_plate(s, error))
        return false;
    choose_layout(s, layout);
    const size_t offset = kept->size ? kept->size : DPX_USER_DATA,
                 stride = (dpx_row_bytes(layout, image->width) + 3) / 4 * 4,
                 size = offset + stride * image->height;
    if (size >= DPX_UNDEFINED)
        return fail(error, "as a DPX it would pass 4 GiB, which is the limit");
    uint8_t *bytes = buffer_reserve(file, size);
    if (!bytes)
        return fail(error, "out of memory");
    file->size += size;
    memset(bytes, 0, size);
    if (kept->size)
        memcpy(bytes, kept->data, kept->size);
    else
        start_header(s, bytes);
    if (!kept->size || s->metadata.color.is_replaced)
        state_space(&s->picture.space, bytes);
    describe_pixels(s, bytes, offset, size);
    for (int y = 0; y < image->height; y++)
        dpx_pack_row(layout, image_row(image, 0, y), bytes + offset + y * stride, image->width);
    return true;
}
