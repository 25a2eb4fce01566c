/* Decides all that is the same for every frame, and hands each frame to a backend. */
#include <stdlib.h>

#include "format.h"
#include "profile.h"

struct prores_encoder {
    prores_format format;
    prores_device device;
    const backend *backend;
    encoding encoding;
    scratch arrays; /* those that `encoding` points to */
    scratch scratch;
};

/* In hundredths of a step. Small levels are likelier than large ones and cost fewer bits, so
 * magnitudes round down a little more than up, and most of all to 0. */
enum {
    DEAD_ZONE = 64,
    ROUNDING = 46,
};

static divisor make_divisor(int step, int rung)
{
    const int reciprocal = (65536 + step / 2) / step, bias = step * ROUNDING / 100;
    const int below_one = 65535 / reciprocal - bias;
    int dead_zone = max_int(step * DEAD_ZONE / 100, below_one);
    if (rung >= QUANTIZER_RUNGS)
        dead_zone = rung == RUNGS - 1 ? INT16_MAX : 2 * dead_zone;
    return (divisor){(uint16_t)min_int(dead_zone, INT16_MAX), (uint16_t)bias, (uint16_t)reciprocal,
                     0};
}

static quantizer make_quantizer(const uint8_t weights[64], const uint8_t scan[64], int rung)
{
    const int scale = rung_scale(rung);
    quantizer q = {.dc_reciprocal = 1.0f / (float)(2 * weights[0] * scale),
                   .index = scale > 128 ? scale / 4 + 96 : scale};
    for (int i = 0; i < 64; i++)
        q.ac[scan[i]] = make_divisor(2 * weights[i] * scale, rung);
    return q;
}

/* All but the frame's size, in the first four bytes. */
static void write_frame_header(uint8_t *frame, const prores_format *format,
                               const profile_settings *settings)
{
    static const uint8_t identifier[4] = {'i', 'c', 'p', 'f'}, vendor[4] = {'l', 'u', 't', 'g'};
    const bool full_chroma = format->chroma == LG_CHROMA_444;
    memcpy(frame + 4, identifier, sizeof identifier);
    uint8_t *header = frame + 8;
    put_be16(header, FRAME_HEADER_BYTES - 8);
    header[3] = full_chroma; /* the version: 4:4:4 and alpha need 1 */
    memcpy(header + 4, vendor, sizeof vendor);
    put_be16(header + 8, format->width);
    put_be16(header + 10, format->height);
    header[12] = (uint8_t)((full_chroma ? 3 : 2) << 6 | format->fields << 2);
    header[14] = format->primaries;
    header[15] = format->transfer;
    header[16] = format->matrix;
    header[17] = format->alpha ? 2 : 0; /* 16 bits */
    header[19] = 3;                     /* both matrices follow */
    memcpy(header + 20, settings->weights, sizeof settings->weights);
}

static void carve_arrays(encoding *e, scratch *s)
{
    const size_t slices = e->layout.slices;
    e->quantizers = carve(s, sizeof(quantizer[RUNGS][2]));
    e->coefficients = carve(s, frame_coefficients(&e->layout) * sizeof(int16_t));
    e->sizes = carve(s, slices * sizeof(uint16_t[RUNGS]));
    e->alpha_sizes = carve(s, slices * sizeof(uint16_t));
    e->rungs = carve(s, slices);
    e->offsets = carve(s, slices * sizeof(uint32_t));
}

static lg_status allocate(prores_encoder *encoder, const profile_settings *settings,
                          lg_error *error)
{
    encoding *e = &encoder->encoding;
    scratch needed = {0};
    carve_arrays(e, &needed);
    TRY(encoder->backend->reserve(&encoder->device, &encoder->arrays, needed.bytes, error));
    carve_arrays(e, &(scratch){encoder->arrays.memory, 0});

    quantizer quantizers[RUNGS][2];
    for (int rung = 0; rung < RUNGS; rung++)
        for (int chroma = 0; chroma < 2; chroma++)
            quantizers[rung][chroma] = make_quantizer(settings->weights[chroma], e->dct.scan, rung);
    return encoder->backend->upload(&encoder->device, e->quantizers, quantizers, sizeof quantizers,
                                    error);
}

static lg_status prepare(prores_encoder *encoder, prores_profile profile, lg_error *error)
{
    const prores_format *format = &encoder->format;
    encoding *e = &encoder->encoding;
    e->layout = prores_layout(format, MAX_SLICE_LOG2);
    e->dct = prores_forward_transform(format);
    e->alpha = format->alpha;

    const size_t macroblocks =
        (size_t)e->layout.pictures * e->layout.mb_rows * e->layout.mb_columns;
    const profile_settings settings =
        prores_profile_settings(profile, (int)macroblocks, format->depth);
    e->budget = (uint32_t)(macroblocks * settings.bits_per_mb / 8);
    e->first_search = (search){
        .fine = settings.finest_scale - 2, .coarse = RUNGS, .probe = settings.usual_scale - 1};
    write_frame_header(e->header, format, &settings);

    /* The last rung always fits the budget: its DCs take at most 13 bits a block. */
    const size_t most = FRAME_HEADER_BYTES + e->layout.pictures * picture_prefix_bytes(&e->layout) +
                        e->layout.slices * slice_header_bytes(e) + e->budget +
                        (e->alpha ? macroblocks * (256 * MAX_ALPHA_BITS / 8) : 0);
    e->capacity = (most + 15) / 16 * 16;
    return allocate(encoder, &settings, error);
}

static lg_status check_request(prores_profile profile, const prores_format *format, lg_error *error)
{
    TRY(prores_check_format(format, error));
    if ((unsigned)profile >= PRORES_PROFILES)
        return fail(error, LG_ERROR_ARGUMENT, "%d is not a ProRes profile", (int)profile);
    if (format->chroma != prores_profile_chroma(profile))
        return fail(error, LG_ERROR_ARGUMENT, "the ProRes profile %s needs %s chroma",
                    prores_profile_name(profile),
                    prores_profile_chroma(profile) == LG_CHROMA_444 ? "4:4:4" : "4:2:2");
    if (format->alpha && format->chroma != LG_CHROMA_444)
        return fail(error, LG_ERROR_ARGUMENT, "the ProRes profile %s has no alpha",
                    prores_profile_name(profile));
    if (format->fields != PRORES_PROGRESSIVE && format->height % 32 == 1)
        return fail(error, LG_ERROR_LIMIT,
                    "interlaced ProRes cannot be %d lines high: decoders disagree on its layout",
                    format->height);
    return LG_OK;
}

lg_status prores_encoder_create(prores_profile profile, const prores_format *format,
                                const prores_device *device, prores_encoder **encoder,
                                lg_error *error)
{
    *encoder = NULL;
    const backend *found = NULL;
    TRY(check_request(profile, format, error));
    TRY(prores_find_backend(device, &found, error));
    prores_encoder *made = malloc(sizeof *made);
    if (!made)
        return fail(error, LG_ERROR_MEMORY, "out of memory");
    *made = (prores_encoder){.format = *format, .device = *device, .backend = found};
    const lg_status status = prepare(made, profile, error);
    if (status == LG_OK)
        *encoder = made;
    else
        prores_encoder_destroy(made);
    return status;
}

void prores_encoder_destroy(prores_encoder *encoder)
{
    if (!encoder)
        return;
    encoder->backend->release(&encoder->arrays);
    encoder->backend->release(&encoder->scratch);
    free(encoder);
}

size_t prores_encoder_capacity(const prores_encoder *encoder)
{
    return encoder->encoding.capacity;
}

lg_status prores_encode(prores_encoder *encoder, const lg_image *image, uint8_t *packet,
                        lg_error *error)
{
    TRY(prores_check_image(&encoder->format, image, error));
    return encoder->backend->encode(&encoder->device, &encoder->encoding, &encoder->scratch, image,
                                    packet, error);
}

size_t prores_packet_size(const uint8_t *packet)
{
    return get_be32(packet);
}
