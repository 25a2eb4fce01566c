#include <stdlib.h>
#include <string.h>

#include "base/ifd.h"
#include "photo/tiff/libtiff.h"
#include "photo/tiff/tags.h"
#include "photo/tiff/tiff.h"

enum {
    STRIP_BYTES = 1 << 18
};

/* Keeps the source's compression if it is lossless and works at every depth. */
static int choose_compression(const tiff_params *params)
{
    static const int kept[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                               COMPRESSION_ZSTD, COMPRESSION_LZMA};
    for (int i = 0; i < COUNT(kept); i++)
        if (params->compression == kept[i])
            return kept[i];
    return COMPRESSION_ADOBE_DEFLATE;
}

/* Sets the tags that say how the pixels are stored. Returns the number of rows in a strip. */
static int describe_pixels(TIFF *tiff, const still *s)
{
    const picture *p = &s->picture;
    const storage *how = &s->storage;
    const bool grey = how->model == MODEL_GREY, alpha = has_alpha(&p->format),
               floats = p->format.sample == LG_SAMPLE_F16 || p->format.sample == LG_SAMPLE_F32;
    const int compression = choose_compression(how->params);
    const int rows = 1 + STRIP_BYTES / (p->image.width * pixel_bytes(&p->format));
    const uint16_t extra = p->format.premultiplied ? EXTRASAMPLE_ASSOCALPHA
                           : how->alpha_is_data    ? EXTRASAMPLE_UNSPECIFIED
                                                   : EXTRASAMPLE_UNASSALPHA;
    const int extras = s->extra_channels ? s->extra_channels : alpha;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, p->image.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, p->image.height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, rows);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(&p->format));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (grey ? 1 : 3) + extras);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    if (extras)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, extras,
                     s->extra_channels ? ((const tiff_params *)how->params)->extra_kinds : &extra);
    /* libtiff 4.5 garbles predicted floats in the byte order that is not the machine's. */
    if (compression != COMPRESSION_NONE && compression != COMPRESSION_PACKBITS &&
        !(floats && TIFFIsByteSwapped(tiff)))
        TIFFSetField(tiff, TIFFTAG_PREDICTOR,
                     floats ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    return rows;
}

static void copy_row_with_extra_samples(const still *s, int y, uint8_t *to)
{
    const picture *p = &s->picture;
    const size_t size = sample_bytes(&p->format), extra_bytes = s->extra_channels * size,
                 color_bytes = (s->storage.model == MODEL_GREY ? 1 : 3) * size;
    const uint8_t *pixel = image_row(&p->image, 0, y),
                  *extra = s->extra_samples.data + (size_t)y * p->image.width * extra_bytes;
    for (int x = 0; x < p->image.width; x++, pixel += pixel_bytes(&p->format), extra += extra_bytes)
        to = mempcpy(mempcpy(to, pixel, color_bytes), extra, extra_bytes);
}

static bool write_pixels(TIFF *tiff, const still *s)
{
    const picture *p = &s->picture;
    const int rows = describe_pixels(tiff, s);
    const size_t row_bytes = TIFFScanlineSize(tiff);
    uint8_t *strip = malloc(rows * row_bytes);
    bool ok = strip != NULL;
    for (int top = 0; ok && top < p->image.height; top += rows) {
        uint8_t *end = strip;
        for (int y = top; y < top + rows && y < p->image.height; y++, end += row_bytes) {
            if (s->extra_channels)
                copy_row_with_extra_samples(s, y, end);
            else if (s->storage.model == MODEL_GREY)
                copy_row_as_grey(p, y, end);
            else
                memcpy(end, image_row(&p->image, 0, y), row_bytes);
        }
        ok = TIFFWriteEncodedStrip(tiff, top / rows, strip, end - strip) >= 0;
    }
    free(strip);
    return ok && TIFFFlush(tiff);
}

bool tiff_encode(still *s, buffer *file, lg_error *error)
{
    const ifd exif = ifd_first(span_of(&s->metadata.exif));
    tiff_stream stream = {.out = file};
    TIFF *tiff = tiff_stream_open(&stream, exif.big_endian ? "wb" : "wl");
    /* The EXIF block goes right after the header, where its offsets stay valid. libtiff appends the
     * pixels to it. */
    buffer_add(file, span_from(exif.file, IFD_HEADER_BYTES));
    buffer_pad_to_even(file);
    const bool ok = tiff && write_pixels(tiff, s);
    if (tiff)
        TIFFClose(tiff);
    if (ok && !tiff_tags_write(&s->metadata, file, &s->lost, error))
        return false;
    if (file->size > UINT32_MAX || strstr(stream.first_error, "Maximum TIFF file size"))
        return fail(error, "as a TIFF it would pass 4 GiB, which is the limit");
    return ok || fail(error, "cannot encode it as a TIFF: %s",
                      stream.first_error[0] && !stream.ran_out_of_memory ? stream.first_error
                                                                         : "out of memory");
}
