/* What our encoder writes, as libavcodec and the specification see it. */
#include "prores/cases.h"

START_TEST(libavcodec_reads_what_we_write)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    prores_format format = random_format(profile, &r);
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    const packet p = our_encode(&test_target, profile, &source);
    const frame back = peer_decode(profile, p);
    format.depth = back.format.depth;
    assert_same_format(&back.format, &format);
    for (int plane = 0; plane < 3; plane++)
        ck_assert_double_gt(plane_psnr(&source, &back, plane), profile < PRORES_HQ ? 30 : 44);
    assert_decoders_agree(profile, p);
    free(source.samples);
    free(back.samples);
    free(p.bytes);
}
END_TEST

START_TEST(no_plane_is_worse_than_prores_ks_at_its_size)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = format_for(profile, 640, 64);
    const frame source =
        frame_of_scene(&format, _i < PRORES_PROFILES ? SCENE_GRAINY : SCENE_NOISE, &r);
    const packet ours = our_encode(&test_target, profile, &source);
    const packet theirs = peer_encode("prores_ks", "", profile, &source);
    const frame our_frame = peer_decode(profile, ours), their_frame = peer_decode(profile, theirs);
    ck_assert_double_le(ours.size, 1.03 * theirs.size);
    for (int plane = 0; plane < 3; plane++)
        ck_assert_double_ge(plane_psnr(&source, &our_frame, plane),
                            plane_psnr(&source, &their_frame, plane));
    free(source.samples);
    free(our_frame.samples);
    free(their_frame.samples);
    free(ours.bytes);
    free(theirs.bytes);
}
END_TEST

/* Even full-scale noise, which no quantiser alone can bring down to some of the rates. */
START_TEST(a_busy_frame_fills_the_rate_and_never_passes_it)
{
    static const int bits_per_mb[PRORES_PROFILES] = {300, 720, 1050, 1566, 2350, 3525};
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = format_for(profile, 512, 128);
    const frame source =
        frame_of_scene(&format, _i < PRORES_PROFILES ? SCENE_NOISE : SCENE_EXTREME, &r);
    const packet p = our_encode(&test_target, profile, &source);
    const double rate = 32 * 8 * bits_per_mb[profile] / 8.0;
    const double coded = p.size - slice_offset(p, 0) - 32 * 6;
    ck_assert_double_le(coded, rate);
    ck_assert_double_ge(coded, 0.94 * rate);
    free(source.samples);
    free(p.bytes);
}
END_TEST

/* Above 128 an index counts in fours. A wrong one would change the contrast, of which clipping the
 * error leaves nine tenths. */
START_TEST(coarse_quantizers_have_their_steps)
{
    rng r = rng_start(0);
    const prores_format format = format_for(PRORES_HQ, 512, 128);
    const frame source = frame_of_scene(&format, SCENE_EXTREME, &r);
    const packet p = our_encode(&test_target, PRORES_HQ, &source);
    const frame back = peer_decode(PRORES_HQ, p);
    ck_assert_int_gt(p.bytes[slice_offset(p, 0) + 1], 128);
    double contrast = 0;
    for (size_t i = 0; i < source.count; i++)
        contrast += (back.samples[i] - 511.5) / (source.samples[i] - 511.5) / source.count;
    ck_assert_double_eq_tol(contrast, 0.905, 0.01);
    assert_decoders_agree(PRORES_HQ, p);
    free(source.samples);
    free(back.samples);
    free(p.bytes);
}
END_TEST

START_TEST(alpha_is_lossless)
{
    rng r = rng_start(_i);
    prores_format format = random_format(PRORES_4444, &r);
    format.alpha = true;
    const frame source = frame_of_scene(&format, SCENE_FLAT, &r);
    if (_i % 3 == 0) /* the longest code for every sample, or one run for them all */
        for (int i = 0; i < format.width * format.height; i++)
            frame_plane(&source, 3)[i] = _i % 2 ? i % 2 * 999 : (1 << format.depth) - 1;
    const packet p = our_encode(&test_target, PRORES_4444, &source);
    const frame back = decode_as(&format, p);
    ck_assert_int_eq(largest_difference(&source, &back, 3), 0);
    assert_decoders_agree(PRORES_4444, p);
    free(source.samples);
    free(back.samples);
    free(p.bytes);
}
END_TEST

START_TEST(flat_macroblocks_come_back_exactly)
{
    rng r = rng_start(_i);
    prores_format format = format_for(_i, 250, 40);
    format.depth = _i >= PRORES_4444 ? 12 : 10;
    const frame source = frame_of_scene(&format, SCENE_FLAT, &r);
    const packet p = our_encode(&test_target, _i, &source);
    const frame back = decode_as(&format, p);
    assert_same_samples(&source, &back);
    free(source.samples);
    free(back.samples);
    free(p.bytes);
}
END_TEST

/* Each block is one frequency's extreme, and changes sign from the last: the longest codewords. */
START_TEST(the_largest_coefficients_survive)
{
    prores_format format = format_for(PRORES_XQ, 128, 16);
    format.depth = 12;
    const frame source = frame_new(&format);
    for (size_t i = 0; i < source.count; i++) {
        const int x = i % 128, y = i / 128, wave = ((x + 1) / 2 + (y + 1) / 2) * (x >= 64);
        source.samples[i] = (x / 8 + y / 8 + wave) % 2 ? UINT16_MAX : 0; /* beyond the depth */
    }
    const packet p = our_encode(&test_target, PRORES_XQ, &source);
    const frame back = peer_decode(PRORES_XQ, p), ours = decode_as(&format, p);
    for (size_t i = 0; i < source.count; i++) {
        ck_assert_int_eq(ours.samples[i], source.samples[i] ? 4091 : 4);
        ck_assert_int_le(abs(back.samples[i] - ours.samples[i]), 1);
    }
    free(source.samples);
    free(back.samples);
    free(ours.samples);
    free(p.bytes);
}
END_TEST

/* libavcodec ignores most of this, and Apple's hardware does not. */
START_TEST(headers_are_strict)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = random_format(profile, &r);
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    const packet p = our_encode(&test_target, profile, &source);
    const uint8_t *header = p.bytes + 8, *at = p.bytes + picture_offset(p);
    ck_assert_uint_eq(field_at(header + 2, 2), format.chroma == LG_CHROMA_444); /* the version */
    ck_assert_mem_eq(header + 4, "lutg", 4);
    ck_assert(!(header[12] & 0x33) && header[17] == 2 * format.alpha && !header[18] &&
              header[19] == 3);
    for (int i = 0; i < 128; i++)
        ck_assert(header[20 + i] >= 2 && header[20 + i] <= 63);
    for (int picture = 0; picture < (format.fields == PRORES_PROGRESSIVE ? 1 : 2); picture++) {
        const int slices = field_at(at + 5, 2);
        const uint8_t *slice = at + 8 + 2 * slices;
        for (int i = 0; i < slices; slice += field_at(at + 8 + 2 * i++, 2))
            ck_assert(slice[0] == (format.alpha ? 64 : 48) && slice[1] >= 1 && slice[1] <= 224);
        at += field_at(at + 1, 4);
        ck_assert_ptr_eq(slice, at);
    }
    ck_assert_ptr_eq(at, p.bytes + p.size);
    free(source.samples);
    free(p.bytes);
}
END_TEST

/* An opaque macroblock is no change from the start, 1 and 16 zeros, then a run of 256. With a last
 * sample of its own, a small step down and a run of one follow a run of 255. */
START_TEST(alpha_ends_with_its_run)
{
    static const uint8_t endings[2][6] = {{0x80, 0, 0, 0x7f, 0x80}, {0x80, 0, 0, 0x7f, 0x3f, 0xc0}};
    prores_format format = format_for(PRORES_4444, 16, 16);
    format.alpha = true;
    const frame source = frame_new(&format);
    for (int i = 0; i < 256; i++)
        frame_plane(&source, 3)[i] = 1023 - (_i && i == 255);
    const packet p = our_encode(&test_target, PRORES_4444, &source);
    ck_assert_mem_eq(p.bytes + p.size - (5 + _i), endings[_i], 5 + _i);
    free(source.samples);
    free(p.bytes);
}
END_TEST

START_TEST(what_cannot_be_written_is_refused)
{
    static const struct {
        prores_profile profile;
        prores_format format;
        lg_status status;
        const char *words;
    } requests[] = {
#define FORMAT(w, h, c, ...) {.width = (w), .height = (h), .chroma = LG_CHROMA_##c, __VA_ARGS__}
        {PRORES_HQ, FORMAT(16385, 16, 422, .depth = 10), LG_ERROR_LIMIT, "16384"},
        {PRORES_HQ, FORMAT(16, 0, 422, .depth = 10), LG_ERROR_ARGUMENT, "16x0"},
        {PRORES_HQ, FORMAT(16, 16, 420, .depth = 10), LG_ERROR_ARGUMENT, "4:2:2 or 4:4:4"},
        {PRORES_HQ, FORMAT(16, 16, 422, .depth = 8), LG_ERROR_ARGUMENT, "not 8"},
        {PRORES_HQ, FORMAT(16, 16, 444, .depth = 10), LG_ERROR_ARGUMENT, "hq needs 4:2:2"},
        {PRORES_LT, FORMAT(16, 16, 422, .depth = 10, .alpha = true), LG_ERROR_ARGUMENT, "no alpha"},
        {PRORES_HQ, FORMAT(16, 33, 422, .depth = 10, .fields = 1), LG_ERROR_LIMIT, "33 lines"},
        {PRORES_PROFILES, FORMAT(16, 16, 444, .depth = 10), LG_ERROR_ARGUMENT, "profile"},
    };
    const prores_device device = device_of(&test_target);
    for (int i = 0; i < COUNT(requests); i++) {
        prores_encoder *encoder;
        lg_error error;
        assert_refused(prores_encoder_create(requests[i].profile, &requests[i].format, &device,
                                             &encoder, &error),
                       requests[i].status, requests[i].words);
        ck_assert_ptr_null(encoder);
    }
}
END_TEST

void add_writing_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "writing");
    tcase_add_loop_test(tests, libavcodec_reads_what_we_write, 0, 8 * PRORES_PROFILES);
    tcase_add_loop_test(tests, no_plane_is_worse_than_prores_ks_at_its_size, 0,
                        2 * PRORES_PROFILES);
    tcase_add_loop_test(tests, a_busy_frame_fills_the_rate_and_never_passes_it, 0,
                        2 * PRORES_PROFILES);
    tcase_add_test(tests, coarse_quantizers_have_their_steps);
    tcase_add_loop_test(tests, alpha_is_lossless, 0, 18);
    tcase_add_loop_test(tests, flat_macroblocks_come_back_exactly, 0, PRORES_PROFILES);
    tcase_add_test(tests, the_largest_coefficients_survive);
    tcase_add_loop_test(tests, headers_are_strict, 0, 3 * PRORES_PROFILES);
    tcase_add_loop_test(tests, alpha_ends_with_its_run, 0, 2);
    tcase_add_test(tests, what_cannot_be_written_is_refused);
}
