#include "support/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/half.h"
#include "support/oracle.h"

bool format_is_ycbcr(const lg_format *format)
{
    return format->layout >= LG_LAYOUT_Y_CB_CR;
}

bool format_is_float(const lg_format *format)
{
    return format->sample >= LG_SAMPLE_F16;
}

static int sample_bytes(const lg_format *format)
{
    return format->sample == LG_SAMPLE_U8 ? 1 : format->sample == LG_SAMPLE_F32 ? 4 : 2;
}

double format_top(const lg_format *format)
{
    return format_is_float(format)
               ? 1
               : (1 << (format->depth ? format->depth : 8 * sample_bytes(format))) - 1;
}

int picture_columns(const picture *p, int channel)
{
    const bool halved = channel % 3 && p->format.chroma != LG_CHROMA_444;
    return halved ? (p->width + 1) / 2 : p->width;
}

int picture_rows(const picture *p, int channel)
{
    const bool halved = channel % 3 && p->format.chroma == LG_CHROMA_420;
    return halved ? (p->height + 1) / 2 : p->height;
}

static void place_channels(picture *p)
{
    static const struct {
        int channels, plane[4], slot[4];
    } places[] = {
        [LG_LAYOUT_RGB] = {3, {0}, {0, 1, 2}},
        [LG_LAYOUT_BGR] = {3, {0}, {2, 1, 0}},
        [LG_LAYOUT_RGBA] = {4, {0}, {0, 1, 2, 3}},
        [LG_LAYOUT_BGRA] = {4, {0}, {2, 1, 0, 3}},
        [LG_LAYOUT_ARGB] = {4, {0}, {1, 2, 3, 0}},
        [LG_LAYOUT_ABGR] = {4, {0}, {3, 2, 1, 0}},
        [LG_LAYOUT_R_G_B] = {3, {0, 1, 2}, {0}},
        [LG_LAYOUT_R_G_B_A] = {4, {0, 1, 2, 3}, {0}},
        [LG_LAYOUT_Y_CB_CR] = {3, {0, 1, 2}, {0}},
        [LG_LAYOUT_Y_CB_CR_A] = {4, {0, 1, 2, 3}, {0}},
        [LG_LAYOUT_Y_CBCR] = {3, {0, 1, 1}, {0, 0, 1}},
        [LG_LAYOUT_Y_CRCB] = {3, {0, 1, 1}, {0, 1, 0}},
        [LG_LAYOUT_Y_CBCR_A] = {4, {0, 1, 1, 2}, {0, 0, 1, 0}},
    };
    p->channels = places[p->format.layout].channels;
    memcpy(p->plane, places[p->format.layout].plane, sizeof p->plane);
    memcpy(p->slot, places[p->format.layout].slot, sizeof p->slot);
    for (int c = 0; c < p->channels; c++)
        for (int other = 0; other < p->channels; other++)
            p->slots[c] += p->plane[other] == p->plane[c];
}

picture picture_create(const lg_format *format, int width, int height, rng *awkward)
{
    picture p = {.format = *format, .width = width, .height = height};
    p.format.struct_size = sizeof p.format;
    place_channels(&p);
    const bool aligned = !awkward || rng_int(awkward, 0, 1);
    for (int c = 0; c < p.channels; c++) {
        if (p.slot[c] != 0)
            continue;
        const ptrdiff_t row = picture_columns(&p, c) * p.slots[c] * sample_bytes(format);
        const ptrdiff_t stride = !awkward  ? row
                                 : aligned ? (row + 31) / 16 * 16
                                           : row + rng_int(awkward, 0, 9);
        const ptrdiff_t start =
            aligned ? (p.bytes + 15) / 16 * 16 : p.bytes + rng_int(awkward, 0, 7);
        const ptrdiff_t last_row = (picture_rows(&p, c) - 1) * stride;
        const bool upside_down = awkward && rng_int(awkward, 0, 3) == 0;
        p.starts[p.plane[c]] = upside_down ? start + last_row : start;
        p.strides[p.plane[c]] = upside_down ? -stride : stride;
        p.bytes = start + last_row + row;
    }
    p.memory = memset(must_alloc(p.bytes, 1), 0xa5, p.bytes);
    return p;
}

picture picture_clone(const picture *p)
{
    picture clone = *p;
    clone.memory = memcpy(must_alloc(p->bytes, 1), p->memory, p->bytes);
    return clone;
}

void picture_free(picture *p)
{
    free(p->memory);
}

lg_image picture_image(const picture *p, void *memory)
{
    lg_image image = {.width = p->width, .height = p->height};
    for (int c = 0; c < p->channels; c++) {
        image.planes[p->plane[c]] = (char *)memory + p->starts[p->plane[c]];
        image.strides[p->plane[c]] = p->strides[p->plane[c]];
    }
    return image;
}

static unsigned char *address(const picture *p, int c, int x, int y)
{
    return p->memory + p->starts[p->plane[c]] + y * p->strides[p->plane[c]] +
           (x * p->slots[c] + p->slot[c]) * sample_bytes(&p->format);
}

static unsigned encode_half(double value)
{
    if (!isfinite(value))
        return isnan(value) ? 0x7e00 : value > 0 ? 0x7c00 : 0xfc00;
    const int exponent = (int)fmax(logb(value), -14);
    const int size = (exponent + 14) * 1024 + (int)rint(ldexp(fabs(value), 10 - exponent));
    return (value < 0) << 15 | (size < 0x7c00 ? size : 0x7c00);
}

double picture_get(const picture *p, int channel, int x, int y)
{
    union {
        uint8_t byte;
        uint16_t word;
        float single;
    } stored = {.single = 0};
    memcpy(&stored, address(p, channel, x, y), sample_bytes(&p->format));
    switch (p->format.sample) {
    case LG_SAMPLE_U8:
        return stored.byte;
    case LG_SAMPLE_U16:
        return ldexp(stored.word, -p->format.shift);
    case LG_SAMPLE_F16:
        return decode_half(stored.word);
    default:
        return stored.single;
    }
}

void picture_set(picture *p, int channel, int x, int y, double code)
{
    unsigned char *at = address(p, channel, x, y);
    if (p->format.sample == LG_SAMPLE_F32) {
        memcpy(at, &(float){(float)code}, sizeof(float));
        return;
    }
    const uint16_t word = p->format.sample == LG_SAMPLE_F16
                              ? encode_half(code)
                              : (unsigned)rint(fmin(fmax(code, 0), format_top(&p->format)))
                                    << p->format.shift;
    if (p->format.sample == LG_SAMPLE_U8)
        *at = (uint8_t)word;
    else
        memcpy(at, &word, sizeof word);
}

void picture_randomize(picture *p, rng *r)
{
    const double top = format_top(&p->format);
    for (int c = 0; c < p->channels; c++) {
        const double margin = format_is_float(&p->format) && c == 3 ? 0 : 0.05;
        for (int y = 0; y < picture_rows(p, c); y++)
            for (int x = 0; x < picture_columns(p, c); x++)
                picture_set(p, c, x, y, top * rng_uniform(r, -margin, 1 + margin));
    }
}

void picture_randomize_under_alpha(picture *p, rng *r)
{
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++)
            for (int c = 0; c < 3; c++)
                picture_set(p, c, x, y, rng_uniform(r, 0, 1) * picture_get(p, 3, x, y));
}

lg_status picture_apply(const target *t, const lg_plan *plan, const picture *in, picture *out,
                        const lg_window *window, lg_error *error)
{
    void *to = target_clone(t, out->memory, out->bytes);
    void *from = in == out ? to : target_clone(t, in->memory, in->bytes);
    const lg_image source = picture_image(in, from), result = picture_image(out, to);
    const lg_apply_options options = {sizeof options, window, .stream = t->stream};
    const lg_status status = lg_plan_apply(plan, &source, &result, &options, error);
    target_copy(t, out->memory, to, out->bytes);
    if (from != to)
        target_free(t, from);
    target_free(t, to);
    return status;
}

void picture_paint(picture *p, const float *planes)
{
    const size_t count = (size_t)p->width * p->height;
    const int across = p->format.chroma != LG_CHROMA_444, down = p->format.chroma == LG_CHROMA_420;
    for (int y = 0; y < p->height; y++) {
        for (int x = 0; x < p->width; x++) {
            const float *at = planes + (size_t)y * p->width + x;
            double codes[4] = {[3] = format_top(&p->format)};
            oracle_encode(&p->format, (double[]){at[0], at[count], at[2 * count]}, codes);
            for (int c = 0; c < p->channels; c++) {
                if (c % 3 == 0)
                    picture_set(p, c, x, y, codes[c]);
                else if (!(x & across) && !(y & down))
                    picture_set(p, c, x >> across, y >> down, codes[c]);
            }
        }
    }
}

double picture_distance(const picture *a, const picture *b)
{
    double worst = 0;
    for (int c = 0; c < a->channels; c++) {
        for (int y = 0; y < picture_rows(a, c); y++) {
            for (int x = 0; x < picture_columns(a, c); x++) {
                const double gap = fabs(picture_get(a, c, x, y) - picture_get(b, c, x, y));
                worst = gap > worst || isnan(gap) ? gap : worst;
            }
        }
    }
    return worst;
}

double distance_freeing(picture a, picture b)
{
    const double gap = picture_distance(&a, &b);
    picture_free(&a);
    picture_free(&b);
    return gap;
}
