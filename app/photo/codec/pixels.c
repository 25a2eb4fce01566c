#include "photo/codec/pixels.h"

#include <math.h>
#include <string.h>

bool is_planar(const lg_format *format)
{
    return format->layout == LG_LAYOUT_Y_CB_CR;
}

lg_format jpeg_planes(lg_chroma chroma)
{
    return (lg_format){sizeof(lg_format), .layout = LG_LAYOUT_Y_CB_CR, .sample = LG_SAMPLE_U8,
                       .chroma = chroma,  .matrix = LG_MATRIX_BT601,   .range = LG_RANGE_FULL};
}

static bool every_pixel(const picture *p, bool (*holds)(const uint8_t *pixel, lg_sample, size_t))
{
    const size_t size = sample_bytes(&p->format), step = pixel_bytes(&p->format);
    for (int y = 0; y < p->image.height; y++) {
        const uint8_t *row = image_row(&p->image, 0, y);
        for (int x = 0; x < p->image.width; x++)
            if (!holds(row + x * step, p->format.sample, size))
                return false;
    }
    return true;
}

static bool is_neutral(const uint8_t *pixel, lg_sample sample, size_t size)
{
    (void)sample;
    return memcmp(pixel, pixel + size, 2 * size) == 0;
}

/* Neighbouring half floats have neighbouring bits, so they count as codes too. */
static float codes_of(const uint8_t *at, lg_sample sample)
{
    return sample == LG_SAMPLE_F32  ? *(const float *)at * UINT16_MAX
           : sample == LG_SAMPLE_U8 ? (float)*at
                                    : (float)*(const uint16_t *)at;
}

static bool is_nearly_neutral(const uint8_t *pixel, lg_sample sample, size_t size)
{
    const float blue = codes_of(pixel + 2 * size, sample);
    return fabsf(codes_of(pixel, sample) - blue) <= 1 &&
           fabsf(codes_of(pixel + size, sample) - blue) <= 1;
}

static bool is_opaque(const uint8_t *pixel, lg_sample sample, size_t size)
{
    static const uint16_t half_one = 0x3c00, top = 0xffff;
    static const float one = 1;
    const void *opaque = sample == LG_SAMPLE_F32   ? (const void *)&one
                         : sample == LG_SAMPLE_F16 ? &half_one
                                                   : &top;
    return memcmp(pixel + 3 * size, opaque, size) == 0;
}

bool picture_is_neutral(const picture *p)
{
    return every_pixel(p, is_neutral);
}

bool picture_is_nearly_neutral(const picture *p)
{
    return every_pixel(p, is_nearly_neutral);
}

bool picture_is_opaque(const picture *p)
{
    return !has_alpha(&p->format) || every_pixel(p, is_opaque);
}

void copy_row_as_grey(const picture *p, int y, uint8_t *grey)
{
    const size_t step = pixel_bytes(&p->format), skipped = 2 * (size_t)sample_bytes(&p->format);
    const uint8_t *blue = image_row(&p->image, 0, y) + skipped;
    for (int x = 0; x < p->image.width; x++)
        grey = mempcpy(grey, blue + x * step, step - skipped);
}

void lay_on_white(const picture *rgba, const picture *rgb)
{
    for (int y = 0; y < rgba->image.height; y++) {
        const uint8_t *from = image_row(&rgba->image, 0, y);
        uint8_t *to = image_row(&rgb->image, 0, y);
        for (int x = 0; x < rgba->image.width; x++, from += 4)
            for (int c = 0; c < 3; c++)
                *to++ = 255 - ((255 - from[c]) * from[3] + 127) / 255;
    }
}
