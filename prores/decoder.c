/* Reads a frame's headers and slice tables, and hands the slices to a backend. Reserved bits and
 * the sizes that can be worked out are ignored, since encoders in use get them wrong. */
#include <stdlib.h>

#include "format.h"

struct prores_decoder {
    prores_format format;
    prores_device device;
    const backend *backend;
    scratch scratch;
};

enum {
    HEADER_START = 8, /* after the frame's size and 'icpf' */
    FIXED_HEADER_BYTES = 20,
};

typedef struct frame_header {
    prores_format format;
    int alpha_bits;
    uint8_t weights[2][64];
    size_t end; /* in the packet */
} frame_header;

#define damaged(error, what) fail(error, LG_ERROR_DATA, "damaged ProRes frame: %s", what)

/* Luma's weights are 4 unless given, and chroma's are luma's. */
static lg_status read_weights(const uint8_t *header, frame_header *h, lg_error *error)
{
    const bool luma = header[19] & 2, chroma = header[19] & 1;
    if ((int)get_be16(header) < FIXED_HEADER_BYTES + 64 * (luma + chroma))
        return damaged(error, "its header is too short");
    const uint8_t *given = header + FIXED_HEADER_BYTES;
    for (int i = 0; i < 64; i++) {
        h->weights[0][i] = luma ? given[i] : 4;
        h->weights[1][i] = chroma ? given[64 * luma + i] : h->weights[0][i];
    }
    return LG_OK;
}

static lg_status read_frame_header(const uint8_t *packet, size_t size, frame_header *h,
                                   lg_error *error)
{
    if (size < HEADER_START + FIXED_HEADER_BYTES || memcmp(packet + 4, "icpf", 4) != 0)
        return fail(error, LG_ERROR_DATA, "not a ProRes frame");
    if (size > INT32_MAX)
        return fail(error, LG_ERROR_LIMIT, "a ProRes frame is over the limit of 2 GiB");
    const uint8_t *header = packet + HEADER_START;
    h->end = HEADER_START + get_be16(header);
    if (h->end > size)
        return damaged(error, "its header runs past its end");
    if (header[3] > 1)
        return fail(error, LG_ERROR_DATA, "a ProRes frame has the unknown version %d", header[3]);
    const int chroma = header[12] >> 6, fields = header[12] >> 2 & 3, alpha = header[17] & 15;
    h->alpha_bits = 8 * alpha;
    h->format = (prores_format){.width = (int)get_be16(header + 8),
                                .height = (int)get_be16(header + 10),
                                .chroma = chroma == 3 ? LG_CHROMA_444 : LG_CHROMA_422,
                                .depth = chroma == 3 ? 12 : 10,
                                .alpha = alpha != 0,
                                .fields = (prores_fields)fields,
                                .primaries = header[14],
                                .transfer = header[15],
                                .matrix = header[16]};
    if (h->format.width == 0 || h->format.height == 0)
        return damaged(error, "it has no pixels");
    if (chroma < 2 || fields > PRORES_BOTTOM_FIRST || alpha > 2)
        return damaged(error, "its chroma, field order or alpha is of no known kind");
    TRY(prores_check_format(&h->format, error));
    return read_weights(header, h, error);
}

/* Checks the picture at *at, and moves past it. */
static lg_status read_picture(const uint8_t *packet, size_t size, size_t *at,
                              const prores_format *format, int picture, decoding *d,
                              lg_error *error)
{
    const uint8_t *header = packet + *at;
    const size_t left = size - *at;
    if (left < PICTURE_HEADER_BYTES || get_be32(header + 1) > left)
        return damaged(error, "a picture runs past its end");
    const size_t header_bytes = header[0] >> 3;
    const int slice_log2 = header[7] >> 4;
    if (header_bytes < PICTURE_HEADER_BYTES || slice_log2 > MAX_SLICE_LOG2 ||
        (picture == 1 && slice_log2 != d->layout.slice_log2))
        return damaged(error, "a picture's header is not valid");
    d->layout = prores_layout(format, slice_log2);

    const size_t table_end = header_bytes + 2 * (size_t)d->layout.picture_slices;
    uint64_t end = table_end;
    for (size_t entry = header_bytes; table_end <= left && entry < table_end; entry += 2)
        end += get_be16(header + entry);
    if (end > left)
        return damaged(error, "its slices run past its end");
    d->slice_table[picture] = (uint32_t)(*at + header_bytes);
    *at += get_be32(header + 1) > end ? get_be32(header + 1) : (size_t)end;
    return LG_OK;
}

lg_status prores_read_format(const uint8_t *packet, size_t size, prores_format *format,
                             lg_error *error)
{
    frame_header h;
    TRY(read_frame_header(packet, size, &h, error));
    *format = h.format;
    return LG_OK;
}

lg_status prores_decoder_create(const prores_format *format, const prores_device *device,
                                prores_decoder **decoder, lg_error *error)
{
    *decoder = NULL;
    const backend *found = NULL;
    TRY(prores_check_format(format, error));
    TRY(prores_find_backend(device, &found, error));
    *decoder = malloc(sizeof **decoder);
    if (!*decoder)
        return fail(error, LG_ERROR_MEMORY, "out of memory");
    **decoder = (prores_decoder){.format = *format, .device = *device, .backend = found};
    return LG_OK;
}

void prores_decoder_destroy(prores_decoder *decoder)
{
    if (!decoder)
        return;
    decoder->backend->release(&decoder->scratch);
    free(decoder);
}

static const char *chroma_name(lg_chroma chroma)
{
    return chroma == LG_CHROMA_444 ? "4:4:4" : "4:2:2";
}

lg_status prores_decode(prores_decoder *decoder, const uint8_t *packet, size_t size,
                        const lg_image *image, prores_damage *damage, lg_error *error)
{
    const prores_format *wanted = &decoder->format;
    frame_header h;
    TRY(prores_check_image(wanted, image, error));
    TRY(read_frame_header(packet, size, &h, error));
    if (h.format.width != wanted->width || h.format.height != wanted->height ||
        h.format.chroma != wanted->chroma)
        return fail(error, LG_ERROR_DATA, "a ProRes frame is %dx%d %s in a stream of %dx%d %s",
                    h.format.width, h.format.height, chroma_name(h.format.chroma), wanted->width,
                    wanted->height, chroma_name(wanted->chroma));
    h.format.depth = wanted->depth;

    decoding d = {.dct = {prores_inverse_transform(&h.format, h.weights[0]),
                          prores_inverse_transform(&h.format, h.weights[1])},
                  .alpha_bits = h.alpha_bits,
                  .fill_alpha = wanted->alpha};
    size_t at = h.end;
    TRY(read_picture(packet, size, &at, &h.format, 0, &d, error));
    if (d.layout.pictures == 2)
        TRY(read_picture(packet, size, &at, &h.format, 1, &d, error));
    return decoder->backend->decode(&decoder->device, &d, &decoder->scratch, packet, at, image,
                                    damage, error);
}

lg_status prores_check_damage(const prores_damage *damage, lg_error *error)
{
    static const char *const parts[8] = {"luma", "Cb", "Cr", "alpha", [SLICE_HEADER] = "header"};
    if (damage->code == 0)
        return LG_OK;
    const uint32_t where = ~damage->code;
    return fail(error, LG_ERROR_DATA,
                "damaged ProRes frame: the %s of the slice at %d,%d cannot be read",
                parts[where & 7], (int)(where >> 3 & 0x1fff) * 16, (int)(where >> 16));
}
