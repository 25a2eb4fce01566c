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
    int alpha; /* the sample that is the first kind of alpha, or else the first after the colours */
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
    if (r->stream.ran_out_of_memory)
        return fail(r->error, "out of memory");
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
static lg_format direct_format(reader *r, lg_sample sample)
{
    still *s = r->still;
    uint16_t *kinds = ((tiff_params *)s->storage.params)->extra_kinds, count = 0, *stated = NULL;
    TIFFGetField(r->tiff, TIFFTAG_EXTRASAMPLES, &count, &stated);
    const int extras = r->samples - r->colors;
    int first_alpha = 0;
    for (int i = extras - 1; i >= 0; i--) {
        kinds[i] = i < count ? stated[i] : i ? EXTRASAMPLE_UNSPECIFIED : EXTRASAMPLE_UNASSALPHA;
        first_alpha = kinds[i] != EXTRASAMPLE_UNSPECIFIED ? i : first_alpha;
    }
    const bool is_cmyk = r->colors == 4, alpha = extras && !is_cmyk;
    lg_format format = rgb_format(sample, alpha || is_cmyk);
    format.premultiplied = alpha && kinds[first_alpha] == EXTRASAMPLE_ASSOCALPHA;
    r->alpha = r->colors + first_alpha;
    s->storage.alpha_is_data = extras && kinds[first_alpha] == EXTRASAMPLE_UNSPECIFIED;
    s->extra_channels = extras > alpha ? extras : 0;
    return format;
}

static void copy_channel(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                         size_t size, uint32_t count, uint8_t inversion)
{
    for (uint32_t x = 0; x < count; x++)
        for (size_t i = 0; i < size; i++)
            to[x * to_step + i] = from[x * from_step + i] ^ inversion;
}

static int sample_of_channel(const reader *r, int channel)
{
    return channel == 3 && r->colors < 4 ? r->alpha : r->colors == 1 ? 0 : channel;
}

/* `from` is row `y` of the picture, within the chunk. */
static void copy_extra_samples(const reader *r, const chunk *p, const uint8_t *from, uint32_t y,
                               uint32_t columns)
{
    const size_t size = r->bits / 8, step = r->still->extra_channels * size;
    for (int i = 0; i < r->still->extra_channels; i++) {
        const int sample = r->colors + i - p->first_sample;
        if (sample >= 0 && sample < p->samples)
            copy_channel(r->still->extra_samples.data + ((size_t)y * r->width + p->x) * step +
                             i * size,
                         step, from + sample * size, p->samples * size, size, columns, 0);
    }
}

static void copy_chunk(const reader *r, const chunk *p, uint32_t columns, uint32_t rows)
{
    const picture *to = &r->still->picture;
    const size_t size = r->bits / 8, step = pixel_bytes(&to->format),
                 chunk_step = p->samples * size;
    for (uint32_t y = 0; y < rows; y++) {
        const uint8_t *from = p->data + (size_t)y * p->width * chunk_step;
        uint8_t *row = image_row(&to->image, 0, (int)(p->y + y)) + p->x * step;
        copy_extra_samples(r, p, from, p->y + y, columns);
        if (chunk_step == step && r->colors > 1) {
            memcpy(row, from, columns * step);
            continue;
        }
        for (size_t channel = 0; channel < step / size; channel++) {
            const int sample = sample_of_channel(r, (int)channel) - p->first_sample;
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
    if (size < (tmsize_t)rows * p->width * p->samples * (r->bits / 8) || r->stream.first_error[0])
        return fail_damaged(r);
    copy_chunk(r, p, columns, rows);
    return true;
}

static bool read_directly(reader *r)
{
    enum {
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
    if (capacity <= 0 || !p.width || !p.height ||
        (capacity > SMALL_TILE &&
         (uint64_t)p.width * p.height / 4 > (uint64_t)r->width * r->height))
        return fail(r->error, "it is damaged: its strips or tiles do not fit its size");
    p.data = malloc(capacity);
    const size_t extra = (size_t)r->width * r->height * r->still->extra_channels * (r->bits / 8);
    bool ok = (p.data && buffer_reserve(&r->still->extra_samples, extra)) ||
              fail(r->error, "out of memory");
    for (; ok && p.first_sample < r->samples; p.first_sample += p.samples)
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
                    !r->stream.first_error[0];
    for (uint32_t y = 0; ok && y < r->height; y++) {
        uint8_t *row = image_row(&r->still->picture.image, 0, (int)y);
        for (uint32_t x = 0; x < r->width; x++)
            store_number(row + 3 * x, raster[(size_t)y * r->width + x], 3, !BIG);
    }
    free(raster);
    return ok || fail_damaged(r);
}

/* Gives a picture that was CMYK its alpha. Ink that was premultiplied has faded to white, not to
 * black, so the alpha counts as straight. */
static bool restore_alpha(const reader *r)
{
    still *s = r->still;
    if (!s->extra_channels || s->storage.alpha_is_data)
        return true;
    ((tiff_params *)s->storage.params)->extra_kinds[r->alpha - r->colors] = EXTRASAMPLE_UNASSALPHA;
    const lg_format format = rgb_format(s->picture.format.sample, true);
    const size_t size = r->bits / 8, step = s->extra_channels * size;
    picture rgba;
    if (!picture_create(&rgba, &format, (int)r->width, (int)r->height, r->error))
        return false;
    const bool ok = picture_convert(&s->picture, &rgba, r->error);
    const uint8_t *alpha = s->extra_samples.data + (r->alpha - r->colors) * size;
    for (uint32_t y = 0; y < r->height; y++, alpha += r->width * step)
        copy_channel(image_row(&rgba.image, 0, (int)y) + 3 * size, 4 * size, alpha, step, size,
                     r->width, 0);
    picture_free(&s->picture);
    s->picture = rgba;
    return ok;
}

static bool decode(reader *r, decode_options how)
{
    read_layout(r);
    if (!TIFFIsCODECConfigured(r->compression))
        return fail(r->error, "libtiff lacks its compression, number %d", r->compression);
    if (r->samples > TIFF_MOST_SAMPLES)
        return fail(r->error, "it has %d channels; the limit is %d", r->samples, TIFF_MOST_SAMPLES);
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
    return read_directly(r) &&
           (r->colors < 4 || (convert_cmyk(r->still, r->error) && restore_alpha(r)));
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
