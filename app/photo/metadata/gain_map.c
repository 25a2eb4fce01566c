#include "photo/metadata/gain_map.h"

#include <math.h>
#include <stdio.h>

#include <glib.h>

#include "photo/metadata/xmp.h"

enum {
    IS_MULTICHANNEL = 0x80,
    USES_BASE_SPACE = 0x40,
    FLAGS_AT = 4, /* after the least version that can read it, and the writer's */
    DENOMINATOR = 1000000,
    LARGEST_TERM = 1000
};

#define HDRGM "xmlns:hdrgm=\"http://ns.adobe.com/hdr-gain-map/1.0/\" hdrgm:Version=\"1.0\""

static const char *const term_names[GAIN_TERMS] = {"GainMapMin", "GainMapMax", "Gamma", "OffsetSDR",
                                                   "OffsetHDR"};

static bool makes_sense(const gain_map_formula *f)
{
    bool ok = f->base_headroom >= 0 && f->base_headroom < LARGEST_TERM && f->result_headroom >= 0 &&
              f->result_headroom < LARGEST_TERM;
    for (int c = 0; c < 3; c++) {
        for (int t = 0; t < GAIN_TERMS; t++)
            ok = ok && fabs(f->terms[t][c]) < LARGEST_TERM;
        ok = ok && f->terms[GAIN_GAMMA][c] > 0 && f->terms[GAIN_MIN][c] <= f->terms[GAIN_MAX][c];
    }
    return ok;
}

/* The record has two headrooms, and then the terms of one channel or of each. */
static double fraction(span record, int index, bool is_signed)
{
    const uint64_t at = FLAGS_AT + 1 + 8 * index, above = span_number(record, at, 4, BIG),
                   below = span_number(record, at + 4, 4, BIG);
    return below ? (is_signed ? (double)(int32_t)above : (double)above) / (double)below : NAN;
}

bool gain_map_read_iso(span record, gain_map_formula *f)
{
    const uint64_t flags = span_number(record, FLAGS_AT, 1, BIG);
    *f = (gain_map_formula){fraction(record, 0, false), fraction(record, 1, false),
                            .uses_base_space = flags & USES_BASE_SPACE};
    for (int c = 0; c < 3; c++)
        for (int t = 0; t < GAIN_TERMS; t++)
            f->terms[t][c] = fraction(
                record, 2 + (flags & IS_MULTICHANNEL ? c * GAIN_TERMS : 0) + t, t != GAIN_GAMMA);
    return span_number(record, 0, 2, BIG) == 0 && makes_sense(f);
}

static bool varies(const double term[3])
{
    return term[0] != term[1] || term[1] != term[2];
}

static void add_fraction(buffer *record, double value)
{
    buffer_add_number(record, (uint32_t)lround(value * DENOMINATOR), 4, BIG);
    buffer_add_number(record, DENOMINATOR, 4, BIG);
}

void gain_map_write_iso(const gain_map_formula *f, buffer *record)
{
    bool is_multichannel = false;
    for (int t = 0; t < GAIN_TERMS; t++)
        is_multichannel |= varies(f->terms[t]);
    buffer_add_number(record, 0, FLAGS_AT, BIG);
    buffer_add_number(record,
                      (is_multichannel ? IS_MULTICHANNEL : 0) |
                          (f->uses_base_space ? USES_BASE_SPACE : 0),
                      1, BIG);
    add_fraction(record, f->base_headroom);
    add_fraction(record, f->result_headroom);
    for (int c = 0; c < (is_multichannel ? 3 : 1); c++)
        for (int t = 0; t < GAIN_TERMS; t++)
            add_fraction(record, f->terms[t][c]);
}

static void read_term(span xmp, const char *name, double usual, double term[3])
{
    const int count = xmp_numbers(xmp, name, term, 3);
    for (int c = count; c < 3; c++)
        term[c] = count ? term[0] : usual;
}

bool gain_map_read_xmp(span xmp, gain_map_formula *f)
{
    static const double usual[GAIN_TERMS] = {0, NAN, 1, 1 / 64., 1 / 64.};
    *f = (gain_map_formula){0, NAN, .uses_base_space = true};
    xmp_numbers(xmp, "HDRCapacityMin", &f->base_headroom, 1);
    xmp_numbers(xmp, "HDRCapacityMax", &f->result_headroom, 1);
    for (int t = 0; t < GAIN_TERMS; t++)
        read_term(xmp, term_names[t], usual[t], f->terms[t]);
    return makes_sense(f) && !span_equals(xmp_text(xmp, "BaseRenditionIsHDR"), LITERAL("True"));
}

/* Android reads only attributes, and so only one value of each. */
static void add_term(GString *attributes, GString *elements, const char *name, const double term[3])
{
    char numbers[3][G_ASCII_DTOSTR_BUF_SIZE];
    for (int c = 0; c < 3; c++)
        g_ascii_formatd(numbers[c], sizeof *numbers, "%.6f", term[c]);
    if (varies(term))
        g_string_append_printf(elements,
                               "<hdrgm:%s><rdf:Seq><rdf:li>%s</rdf:li><rdf:li>%s</"
                               "rdf:li><rdf:li>%s</rdf:li></rdf:Seq></hdrgm:%s>",
                               name, numbers[0], numbers[1], numbers[2], name);
    else
        g_string_append_printf(attributes, " hdrgm:%s=\"%s\"", name, numbers[0]);
}

void gain_map_write_xmp(const gain_map_formula *f, buffer *own, buffer *main)
{
    if (f->base_headroom > f->result_headroom) /* which Ultra HDR does not allow */
        return;
    GString *attributes = g_string_new(HDRGM " hdrgm:BaseRenditionIsHDR=\"False\""),
            *elements = g_string_new("");
    const double least = f->base_headroom, most = f->result_headroom;
    add_term(attributes, elements, "HDRCapacityMin", (const double[]){least, least, least});
    add_term(attributes, elements, "HDRCapacityMax", (const double[]){most, most, most});
    for (int t = 0; t < GAIN_TERMS; t++)
        add_term(attributes, elements, term_names[t], f->terms[t]);
    xmp_add_properties(own, attributes->str, elements->str);
    g_string_free(attributes, true);
    g_string_free(elements, true);

    xmp_erase(main,
              XMP_ULTRA_HDR | XMP_CONTAINER); /* the directory is filled in as it is written */
    xmp_add_properties(main,
                       HDRGM " xmlns:Container=\"http://ns.google.com/photos/1.0/container/\"",
                       "<Container:Directory><rdf:Seq/></Container:Directory>");
}

/* Apple's gain is 1 + (headroom - 1) * value, where the value is coded by BT.709's camera curve. */
bool gain_map_from_apple(const picture *map, double headroom, gain_map_formula *f)
{
    const double stops = log2(headroom);
    *f = (gain_map_formula){
        0, stops, true, {[GAIN_MAX] = {stops, stops, stops}, [GAIN_GAMMA] = {1, 1, 1}}};
    if (!(stops > 0) || !makes_sense(f))
        return false;
    uint8_t table[256];
    for (int code = 0; code < COUNT(table); code++) {
        const double v = code / 255.,
                     value = v < 0.081 ? v / 4.5 : pow((v + 0.099) / 1.099, 1 / 0.45);
        table[code] = (uint8_t)lround(255 * log2(1 + (headroom - 1) * value) / stops);
    }
    for (int y = 0; y < map->image.height; y++) {
        uint8_t *row = image_row(&map->image, 0, y);
        for (int i = 0; i < 3 * map->image.width; i++)
            row[i] = table[row[i]];
    }
    return true;
}
