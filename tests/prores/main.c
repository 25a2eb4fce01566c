#include "prores/cases.h"

prores_format random_format(prores_profile profile, rng *r)
{
    const int width = rng_int(r, 1, rng_int(r, 0, 3) ? 400 : 20), height = rng_int(r, 1, 70);
    prores_format format = format_for(profile, width, height);
    format.depth = rng_int(r, 0, 1) ? 10 : 12;
    format.alpha = format.chroma == LG_CHROMA_444 && rng_int(r, 0, 1);
    if (height % 32 != 1)
        format.fields = rng_int(r, PRORES_PROGRESSIVE, PRORES_BOTTOM_FIRST);
    if (rng_int(r, 0, 1)) { /* BT.2020 with PQ */
        format.primaries = format.matrix = 9;
        format.transfer = 16;
    }
    return format;
}

frame decode_as(const prores_format *format, packet p)
{
    frame f = frame_new(format);
    lg_error error;
    assert_ok(our_decode(&test_target, p, &f, &error));
    return f;
}

void assert_same_format(const prores_format *a, const prores_format *b)
{
    ck_assert(a->width == b->width && a->height == b->height);
    ck_assert(a->chroma == b->chroma && a->depth == b->depth && a->alpha == b->alpha);
    ck_assert_int_eq(a->fields, b->fields);
    ck_assert(a->primaries == b->primaries && a->transfer == b->transfer && a->matrix == b->matrix);
}

void assert_same_samples(const frame *a, const frame *b)
{
    ck_assert_uint_eq(a->count, b->count);
    for (int p = 0; p < plane_count(&a->format); p++)
        ck_assert_msg(largest_difference(a, b, p) == 0, "plane %d differs", p);
}

void assert_decoders_agree(prores_profile profile, packet p)
{
    prores_format format;
    lg_error error;
    assert_ok(prores_read_format(p.bytes, p.size, &format, &error));
    const frame ours = decode_as(&format, p), theirs = peer_decode(profile, p);
    assert_same_format(&ours.format, &theirs.format);
    for (int plane = 0; plane < plane_count(&format); plane++) {
        const int difference = largest_difference(&ours, &theirs, plane);
        ck_assert_msg(difference <= (plane < 3), "plane %d of %dx%d is off by %d", plane,
                      format.width, format.height, difference);
    }
    free(ours.samples);
    free(theirs.samples);
}

uint32_t field_at(const uint8_t *bytes, int length)
{
    uint32_t value = 0;
    for (int i = 0; i < length; i++)
        value = value << 8 | bytes[i];
    return value;
}

void set_field(uint8_t *bytes, int length, uint32_t value)
{
    for (int i = length - 1; i >= 0; i--, value >>= 8)
        bytes[i] = (uint8_t)value;
}

size_t picture_offset(packet p)
{
    return 8 + field_at(p.bytes + 8, 2);
}

size_t slice_offset(packet p, int index)
{
    const uint8_t *picture = p.bytes + picture_offset(p);
    size_t at = picture_offset(p) + 8 + 2 * field_at(picture + 5, 2);
    for (int i = 0; i < index; i++)
        at += field_at(picture + 8 + 2 * i, 2);
    return at;
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("prores");
    add_writing_tests(suite);
    add_reading_tests(suite);
    add_damage_tests(suite);
    add_device_tests(suite);
    return suite;
}
