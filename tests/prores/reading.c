/* What other encoders write, and what the format allows that none of them here does. */
#include "prores/cases.h"

/* libavcodec's encoders need even sides to read only what is theirs. */
static prores_format peer_format(prores_profile profile, rng *r)
{
    prores_format format = random_format(profile, r);
    format.width += format.width % 2;
    format.height += format.height % 2;
    format.depth = 10;
    return format;
}

static void assert_read(const char *encoder, const char *options, prores_profile profile,
                        const frame *source)
{
    const packet p = peer_encode(encoder, options, profile, source);
    assert_decoders_agree(profile, p);
    free(source->samples);
    free(p.bytes);
}

START_TEST(we_read_prores_ks)
{
    static const char *const options[] = {"", "mbs_per_slice=1", "mbs_per_slice=2:alpha_bits=8",
                                          "mbs_per_slice=4:quant_mat=default", "alpha_bits=8"};
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = peer_format(profile, &r);
    const frame source = frame_of_scene(&format, rng_int(&r, SCENE_GRAINY, SCENE_NOISE), &r);
    assert_read("prores_ks", options[_i % COUNT(options)], profile, &source);
}
END_TEST

START_TEST(we_read_prores_aw)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = peer_format(profile, &r);
    const frame source = frame_of_scene(&format, rng_int(&r, SCENE_GRAINY, SCENE_FLAT), &r);
    assert_read("prores_aw", "", profile, &source);
}
END_TEST

START_TEST(alpha_is_dropped_or_made_opaque)
{
    rng r = rng_start(_i);
    prores_format format = format_for(PRORES_4444, 150, 20);
    format.alpha = _i;
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    const packet p = our_encode(&reference_target, PRORES_4444, &source);
    const frame same = decode_as(&format, p);
    format.alpha = !_i;
    const frame other = decode_as(&format, p);
    for (int plane = 0; plane < 3; plane++)
        ck_assert_int_eq(largest_difference(&same, &other, plane), 0);
    for (int i = 0; format.alpha && i < 150 * 20; i++)
        ck_assert_int_eq(frame_plane(&other, 3)[i], 1023);
    free(source.samples);
    free(same.samples);
    free(other.samples);
    free(p.bytes);
}
END_TEST

/* Replaces `removed` bytes with `added` zeros. */
static void splice(packet *p, size_t at, size_t removed, size_t added)
{
    uint8_t *bytes = must_alloc(p->size - removed + added, 1);
    memcpy(bytes, p->bytes, at);
    memcpy(bytes + at + added, p->bytes + at + removed, p->size - at - removed);
    free(p->bytes);
    *p = (packet){bytes, p->size - removed + added};
}

static void add_to_field(uint8_t *bytes, int length, int change)
{
    set_field(bytes, length, field_at(bytes, length) + change);
}

/* The packet has one slice. */
static void resize_slice(packet *p, size_t at, int removed, int added)
{
    splice(p, at, removed, added);
    add_to_field(p->bytes + picture_offset(*p) + 1, 4, added - removed);
    add_to_field(p->bytes + picture_offset(*p) + 8, 2, added - removed);
}

static void set_reserved_bits(packet *p)
{
    p->bytes[8 + 12] |= 0x33;
    p->bytes[8 + 17] |= 0x40;
    p->bytes[8 + 18] = 0xff;
}

static void misstate_sizes(packet *p)
{
    set_field(p->bytes, 4, 0);
    add_to_field(p->bytes + picture_offset(*p) + 1, 4, -6);
    set_field(p->bytes + picture_offset(*p) + 5, 2, 0);
}

static void stuff_the_frame(packet *p)
{
    splice(p, p->size, 0, 100);
}

static void stuff_a_component(packet *p)
{
    resize_slice(p, p->size, 0, 3);
}

static void omit_the_chroma_matrix(packet *p)
{
    splice(p, 8 + 20 + 64, 64, 0);
    add_to_field(p->bytes + 8, 2, -64);
    p->bytes[8 + 19] = 2;
}

static void lengthen_the_headers(packet *p)
{
    const size_t picture = picture_offset(*p), slice = slice_offset(*p, 0);
    const uint32_t cr =
        p->size - slice - 6 - field_at(p->bytes + slice + 2, 2) - field_at(p->bytes + slice + 4, 2);
    resize_slice(p, slice + 6, 0, 4);
    p->bytes[slice] = 10 << 3;
    set_field(p->bytes + slice + 6, 2, cr);
    splice(p, picture + 8, 0, 3);
    p->bytes[picture] = 11 << 3;
    add_to_field(p->bytes + picture + 1, 4, 3);
    splice(p, picture, 0, 5);
    add_to_field(p->bytes + 8, 2, 5);
}

static void (*const variations[])(packet *) = {set_reserved_bits,      misstate_sizes,
                                               stuff_the_frame,        stuff_a_component,
                                               omit_the_chroma_matrix, lengthen_the_headers};

START_TEST(harmless_variations_change_nothing)
{
    rng r = rng_start(_i);
    const prores_format format = format_for(PRORES_LT, 128, 16);
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    packet p = our_encode(&reference_target, PRORES_LT, &source);
    const frame before = decode_as(&format, p);
    variations[_i](&p);
    const frame after = decode_as(&format, p);
    assert_same_samples(&before, &after);
    free(source.samples);
    free(before.samples);
    free(after.samples);
    free(p.bytes);
}
END_TEST

START_TEST(chroma_with_no_data_is_gray)
{
    rng r = rng_start(0);
    const prores_format format = format_for(PRORES_HQ, 128, 16);
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    packet p = our_encode(&reference_target, PRORES_HQ, &source);
    const size_t slice = slice_offset(p, 0), cb = slice + 6 + field_at(p.bytes + slice + 2, 2);
    resize_slice(&p, cb, (int)(p.size - cb), 0);
    set_field(p.bytes + slice + 4, 2, 0);
    const frame back = decode_as(&format, p);
    ck_assert_double_gt(plane_psnr(&source, &back, 0), 44);
    for (int i = 0; i < 2 * 64 * 16; i++)
        ck_assert_int_eq(frame_plane(&back, 1)[i], 512);
    free(source.samples);
    free(back.samples);
    free(p.bytes);
}
END_TEST

void add_reading_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "reading");
    tcase_add_loop_test(tests, we_read_prores_ks, 0, 10 * PRORES_PROFILES);
    tcase_add_loop_test(tests, we_read_prores_aw, 0, 4 * PRORES_PROFILES);
    tcase_add_loop_test(tests, alpha_is_dropped_or_made_opaque, 0, 2);
    tcase_add_loop_test(tests, harmless_variations_change_nothing, 0, COUNT(variations));
    tcase_add_test(tests, chroma_with_no_data_is_gray);
}
