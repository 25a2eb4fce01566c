#include <endian.h>
#include <string.h>

#include "photo/dpx/dpx.h"

enum {
    RUN_PIXELS = 96 /* whose samples fill whole words in every layout */
};

static int channels_of(const dpx_layout *l)
{
    return l->descriptor == DPX_LUMA ? 1 : l->descriptor == DPX_RGB ? 3 : 4;
}

static bool is_packed(const dpx_layout *l)
{
    return l->packing == DPX_PACKED && l->depth % 8;
}

size_t dpx_row_bytes(const dpx_layout *l, int width)
{
    const size_t samples = (size_t)width * channels_of(l);
    return is_packed(l)     ? (samples * l->depth + 31) / 32 * 4
           : l->depth == 10 ? (samples + 2) / 3 * 4
                            : samples * (l->depth == 8 ? 1 : 2);
}

static uint32_t load_word(const dpx_layout *l, const uint8_t *row, int index)
{
    uint32_t word;
    memcpy(&word, row + 4 * index, 4);
    return l->is_little_endian ? le32toh(word) : be32toh(word);
}

static void add_to_word(const dpx_layout *l, uint8_t *row, int index, uint32_t bits)
{
    bits |= load_word(l, row, index);
    bits = l->is_little_endian ? htole32(bits) : htobe32(bits);
    memcpy(row + 4 * index, &bits, 4);
}

/* Of one of three samples in a word. Colour begins at the top, and grey at the bottom. */
static int shift_in_word(const dpx_layout *l, int place)
{
    return 10 * (l->descriptor == DPX_LUMA ? place : 2 - place) +
           2 * (l->packing == DPX_FILLED_HIGH);
}

static int shift_in_pair(const dpx_layout *l)
{
    return l->packing == DPX_FILLED_HIGH ? 16 - l->depth : 0;
}

/* May read up to two more codes than `count`. */
static void read_codes(const dpx_layout *l, const uint8_t *row, uint16_t *codes, int count)
{
    const uint32_t top = (1U << l->depth) - 1;
    const int high = l->is_little_endian;
    if (is_packed(l)) {
        for (int i = 0, bit = 0; i < count; i++, bit += l->depth) {
            const uint64_t next = bit % 32 + l->depth > 32 ? load_word(l, row, bit / 32 + 1) : 0;
            codes[i] = (next << 32 | load_word(l, row, bit / 32)) >> bit % 32 & top;
        }
    } else if (l->depth == 10) {
        for (int word = 0; 3 * word < count; word++)
            for (int place = 0; place < 3; place++)
                codes[3 * word + place] = load_word(l, row, word) >> shift_in_word(l, place) & top;
    } else {
        for (int i = 0; i < count; i++)
            codes[i] =
                l->depth == 8
                    ? row[i]
                    : (row[2 * i + high] << 8 | row[2 * i + !high]) >> shift_in_pair(l) & top;
    }
}

/* Two zeros follow the codes. */
static void write_codes(const dpx_layout *l, const uint16_t *codes, uint8_t *row, int count)
{
    const int high = l->is_little_endian;
    if (is_packed(l)) {
        for (int i = 0, bit = 0; i < count; i++, bit += l->depth) {
            add_to_word(l, row, bit / 32, (uint32_t)codes[i] << bit % 32);
            if (bit % 32 + l->depth > 32)
                add_to_word(l, row, bit / 32 + 1, codes[i] >> (32 - bit % 32));
        }
    } else if (l->depth == 10) {
        for (int word = 0; 3 * word < count; word++) {
            uint32_t bits = 0;
            for (int place = 0; place < 3; place++)
                bits |= (uint32_t)codes[3 * word + place] << shift_in_word(l, place);
            add_to_word(l, row, word, bits);
        }
    } else if (l->depth == 8) {
        for (int i = 0; i < count; i++)
            row[i] = (uint8_t)codes[i];
    } else {
        for (int i = 0; i < count; i++) {
            row[2 * i + high] = (uint8_t)(codes[i] << shift_in_pair(l) >> 8);
            row[2 * i + !high] = (uint8_t)(codes[i] << shift_in_pair(l));
        }
    }
}

/* Which of a pixel's codes is its R, G, B or A. */
static int place_of(const dpx_layout *l, int sample)
{
    return l->descriptor == DPX_LUMA ? 0 : l->descriptor == DPX_ABGR ? 3 - sample : sample;
}

void dpx_unpack_row(const dpx_layout *l, const uint8_t *row, void *pixels, int width)
{
    const int channels = channels_of(l), samples = channels == 4 ? 4 : 3;
    const float scale = 65535.0f / (float)((1 << l->depth) - 1);
    uint16_t codes[4 * RUN_PIXELS + 2] = {0};
    for (int left = 0; left < width; left += RUN_PIXELS) {
        const int count = width - left < RUN_PIXELS ? width - left : RUN_PIXELS;
        read_codes(l, row + dpx_row_bytes(l, left), codes, count * channels);
        for (int i = 0; l->depth > 8 && i < count * channels; i++)
            codes[i] = (uint16_t)(codes[i] * scale + 0.5f); /* NOLINT(*-incorrect-roundings) */
        for (int c = 0; c < samples; c++) {
            const uint16_t *from = codes + place_of(l, c);
            for (int x = 0, at = left * samples + c; x < count; x++, at += samples) {
                if (l->depth == 8)
                    ((uint8_t *)pixels)[at] = (uint8_t)from[x * channels];
                else
                    ((uint16_t *)pixels)[at] = from[x * channels];
            }
        }
    }
}

void dpx_pack_row(const dpx_layout *l, const void *pixels, uint8_t *row, int width)
{
    const int channels = channels_of(l), samples = channels == 4 ? 4 : 3;
    const uint32_t top = (1U << l->depth) - 1;
    for (int left = 0; left < width; left += RUN_PIXELS) {
        const int count = width - left < RUN_PIXELS ? width - left : RUN_PIXELS;
        uint16_t codes[4 * RUN_PIXELS + 2] = {0};
        for (int c = 0; c < channels; c++) {
            uint16_t *to = codes + place_of(l, c);
            for (int x = 0, at = left * samples + c; x < count; x++, at += samples)
                to[x * channels] = l->depth == 8
                                       ? ((const uint8_t *)pixels)[at]
                                       : (((const uint16_t *)pixels)[at] * top + 32767) / 65535;
        }
        write_codes(l, codes, row + dpx_row_bytes(l, left), count * channels);
    }
}
