#include <stdlib.h>
#include <string.h>

#include "photo/codec/color.h"
#include "photo/tiff/libtiff.h"
#include "photo/tiff/tags.h"
#include "photo/tiff/tiff.h"

typedef struct reader {
    TIFF *tiff;
    tiff_stream stream;
    still *still;
    uint32_t width, height;
    uint16_t bits, samples, sample_format, photometric, planar, compression;
    int colors; /* samples that are not alpha or the like */
    lg_error *error;
} reader;

/* A strip or a tile, decoded. */
typedef struct chunk {
    uint8_t *data;
    uint32_t x, y, width, height;
    int first_sample, samples;
} chunk;

static bool fail_damaged(const reader *r)
{
    return fail(r->error, "it is damaged or cut short: %s",
                r->stream.first_error[0] ? r->stream.first_error : "pixels are missing");
}

static void read_layout(reader *r)
{
    TIFFGetField(r->tiff, TIFFTAG_IMAGEWIDTH, &r->width);
    TIFFGetField(r->tiff, TIFFTAG_IMAGELENGTH, &r->height);
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_BITSPERSAMPLE, &r->bits);
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_SAMPLESPERPIXEL, &r->samples);
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_SAMPLEFORMAT, &r->sample_format);
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_PLANARCONFIG, &r->planar);
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_COMPRESSION, &r->compression);
    if (!TIFFGetField(r->tiff, TIFFTAG_PHOTOMETRIC, &r->photometric))
        r->photometric = r->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    if (r->photometric == PHOTOMETRIC_YCBCR && r->compression == COMPRESSION_JPEG &&
        r->planar == PLANARCONFIG_CONTIG) {
        TIFFSetField(r->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        r->photometric = PHOTOMETRIC_RGB;
    }
    const bool grey = r->photometric <= PHOTOMETRIC_MINISBLACK,
               palette = r->photometric == PHOTOMETRIC_PALETTE,
               cmyk = r->photometric == PHOTOMETRIC_SEPARATED;
    const TIFFCodec *codec = TIFFFindCODEC(r->compression);
    r->colors = grey || palette ? 1 : cmyk ? 4 : 3;
    storage *stored = &r->still->storage;
    stored->model = grey                                   ? MODEL_GREY
                    : palette                              ? MODEL_PALETTE
                    : cmyk                                 ? MODEL_CMYK
                    : r->photometric == PHOTOMETRIC_CIELAB ? MODEL_LAB
                                                           : MODEL_RGB;
    stored->depth = r->bits;
    stored->coding = r->compression == COMPRESSION_NONE ? "uncompressed" : codec ? codec->name : "";
    ((tiff_params *)stored->params)->compression = r->compression;
}

/* The type in which samples can be copied as they are, or 0. */
static lg_sample direct_sample(const reader *r)
{
    const bool rgb_or_grey =
        r->photometric == PHOTOMETRIC_RGB || r->photometric == PHOTOMETRIC_MINISBLACK;
    if (r->samples < r->colors)
        return 0;
    if (r->photometric == PHOTOMETRIC_CIELAB)
        return r->bits == 8 && r->samples == 3 && r->sample_format == SAMPLEFORMAT_UINT
                   ? LG_SAMPLE_U8
                   : 0;
    if (r->sample_format == SAMPLEFORMAT_IEEEFP && rgb_or_grey)
        return r->bits == 32 ? LG_SAMPLE_F32 : r->bits == 16 ? LG_SAMPLE_F16 : 0;
    if (r->sample_format == SAMPLEFORMAT_UINT &&
        (rgb_or_grey || r->photometric == PHOTOMETRIC_MINISWHITE || r->colors == 4))
        return r->bits == 16 ? LG_SAMPLE_U16 : r->bits == 8 ? LG_SAMPLE_U8 : 0;
    return 0;
}

/* CMYK is read as if it were RGBA, and Lab as if it were RGB. */
static lg_format direct_format(const reader *r, lg_sample sample)
{
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(r->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const bool alpha = r->colors < 4 && r->samples > r->colors;
    lg_format format = rgb_format(sample, alpha || r->colors == 4);
    format.premultiplied = alpha && count && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    r->still->storage.alpha_is_data = count && kinds[0] == EXTRASAMPLE_UNSPECIFIED;
    if (r->samples > r->colors + alpha)
        note_loss(&r->still->lost, "its extra channels are dropped");
    return format;
}

static void copy_channel(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                         size_t size, uint32_t count, uint8_t inversion)
{
    for (uint32_t x = 0; x < count; x++)
        for (size_t i = 0; i < size; i++)
            to[x * to_step + i] = from[x * from_step + i] ^ inversion;
}

static void copy_chunk(const reader *r, const chunk *p, uint32_t columns, uint32_t rows)
{
    const picture *to = &r->still->picture;
    const size_t size = r->bits / 8, step = pixel_bytes(&to->format),
                 chunk_step = p->samples * size;
    for (uint32_t y = 0; y < rows; y++) {
        const uint8_t *from = p->data + (size_t)y * p->width * chunk_step;
        uint8_t *row = image_row(&to->image, 0, (int)(p->y + y)) + p->x * step;
        if (chunk_step == step && r->colors > 1) {
            memcpy(row, from, columns * step);
            continue;
        }
        for (size_t channel = 0; channel < step / size; channel++) {
            const int sample = (r->colors == 1 ? channel == 3 : (int)channel) - p->first_sample;
            const bool inverted = r->photometric == PHOTOMETRIC_MINISWHITE && channel < 3;
            if (sample >= 0 && sample < p->samples)
                copy_channel(row + channel * size, step, from + sample * size, chunk_step, size,
                             columns, inverted ? 0xff : 0);
        }
    }
}

static bool read_chunk(reader *r, const chunk *p, tmsize_t capacity)
{
    const uint32_t columns = p->width < r->width - p->x ? p->width : r->width - p->x,
                   rows = p->height < r->height - p->y ? p->height : r->height - p->y;
    const tmsize_t size =
        TIFFIsTiled(r->tiff)
            ? TIFFReadTile(r->tiff, p->data, p->x, p->y, 0, p->first_sample)
            : TIFFReadEncodedStrip(r->tiff, TIFFComputeStrip(r->tiff, p->y, p->first_sample),
                                   p->data, capacity);
    if (size < (tmsize_t)rows * p->width * p->samples * (r->bits / 8) || r->stream.damaged)
        return fail_damaged(r);
    copy_chunk(r, p, columns, rows);
    return true;
}

static bool read_directly(reader *r)
{
    enum {
        MOST_SAMPLES = 64,
        SMALL_TILE = 64 << 20
    };
    chunk p = {.width = r->width, .samples = r->planar == PLANARCONFIG_CONTIG ? r->samples : 1};
    if (TIFFIsTiled(r->tiff)) {
        TIFFGetField(r->tiff, TIFFTAG_TILEWIDTH, &p.width);
        TIFFGetField(r->tiff, TIFFTAG_TILELENGTH, &p.height);
    } else {
        TIFFGetFieldDefaulted(r->tiff, TIFFTAG_ROWSPERSTRIP, &p.height);
        p.height = p.height < r->height ? p.height : r->height;
    }
    const tmsize_t capacity = TIFFIsTiled(r->tiff) ? TIFFTileSize(r->tiff) : TIFFStripSize(r->tiff);
    if (capacity <= 0 || !p.width || !p.height || r->samples > MOST_SAMPLES ||
        (capacity > SMALL_TILE &&
         (uint64_t)p.width * p.height / 4 > (uint64_t)r->width * r->height))
        return fail(r->error, "it is damaged: its strips, tiles or channels do not fit its size");
    p.data = malloc(capacity);
    bool ok = p.data || fail(r->error, "out of memory");
    for (; ok && p.first_sample <= r->colors && p.first_sample < r->samples;
         p.first_sample += p.samples)
        for (p.y = 0; ok && p.y < r->height; p.y += p.height)
            for (p.x = 0; ok && p.x < r->width; p.x += p.width)
                ok = read_chunk(r, &p, capacity);
    free(p.data);
    return ok;
}

/* For palettes, depths below 8 bits and Y'CbCr, which libtiff converts. */
static bool read_as_rgba(reader *r)
{
    uint16_t as_stored;
    TIFFGetFieldDefaulted(r->tiff, TIFFTAG_ORIENTATION, &as_stored);
    uint32_t *raster = malloc(sizeof *raster * r->width * r->height);
    if (!raster)
        return fail(r->error, "out of memory");
    const bool ok = TIFFReadRGBAImageOriented(r->tiff, r->width, r->height, raster, as_stored, 1) &&
                    !r->stream.damaged;
    for (uint32_t y = 0; ok && y < r->height; y++) {
        uint8_t *row = image_row(&r->still->picture.image, 0, (int)y);
        for (uint32_t x = 0; x < r->width; x++)
            store_number(row + 3 * x, raster[(size_t)y * r->width + x], 3, !BIG);
    }
    free(raster);
    return ok || fail_damaged(r);
}

static bool decode(reader *r, decode_options how)
{
    read_layout(r);
    if (!TIFFIsCODECConfigured(r->compression))
        return fail(r->error, "libtiff lacks its compression, number %d", r->compression);
    const lg_sample sample = direct_sample(r);
    char why[1024];
    if (!sample && (r->bits > 8 || r->sample_format != SAMPLEFORMAT_UINT ||
                    r->samples != r->colors || !TIFFRGBAImageOK(r->tiff, why)))
        return fail(r->error,
                    "it has %d samples of %d bits, in a layout that lutgrade does not read; save "
                    "it as RGB with 8 or 16 bits, or as floats",
                    r->samples, r->bits);
    const lg_format format = sample ? direct_format(r, sample) : rgb_format(LG_SAMPLE_U8, false);
    if (!still_create_picture(r->still, format, r->width, r->height, how, r->error))
        return false;
    if (how.header_only)
        return true;
    r->stream.first_error[0] = '\0';
    if (!sample)
        return read_as_rgba(r);
    if (r->photometric == PHOTOMETRIC_CIELAB)
        return read_directly(r) && convert_lab(r->still, r->error);
    return read_directly(r) && (r->colors < 4 || convert_cmyk(r->still, r->error));
}

bool tiff_decode(still *s, span file, decode_options how, lg_error *error)
{
    if (!tiff_tags_read(file, &s->metadata, &s->lost, error))
        return false;
    reader r = {.stream.in = file, .still = s, .error = error};
    r.tiff = tiff_stream_open(&r.stream, "r");
    if (!r.tiff)
        return fail_damaged(&r);
    const bool ok = decode(&r, how);
    TIFFClose(r.tiff);
    return ok;
}
