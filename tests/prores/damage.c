/* A damaged frame is an error that says where, and the same on every target. */
#include "prores/cases.h"

typedef enum part {
    FRAME,
    PICTURE,
    SLICE, /* the fifth: the second of the second row */
    LUMA,
    CB,
    CR,
    ALPHA
} part;

static size_t part_offset(packet p, part which)
{
    if (which < SLICE)
        return which == FRAME ? 0 : picture_offset(p);
    const size_t slice = slice_offset(p, 4);
    size_t at = slice + (which == SLICE ? 0 : 8);
    for (int component = 0; LUMA + component < (int)which; component++)
        at += field_at(p.bytes + slice + 2 + 2 * component, 2);
    return at;
}

static const struct {
    part part;
    int offset, length, byte;
    const char *words;
} faults[] = {
    {FRAME, 4, 1, 'x', "not a ProRes frame"},
    {FRAME, 8, 2, 0xff, "header runs past"},
    {FRAME, 9, 1, 100, "header is too short"},
    {FRAME, 11, 1, 2, "version 2"},
    {FRAME, 16, 2, 0, "no pixels"},
    {FRAME, 19, 1, 16, "384x16 4:4:4 in a stream of 384x32 4:4:4"},
    {FRAME, 20, 1, 0x40, "no known kind"},
    {FRAME, 20, 1, 0xcc, "no known kind"},
    {FRAME, 25, 1, 3, "no known kind"},
    {PICTURE, 0, 1, 0x38, "picture's header"},
    {PICTURE, 1, 4, 0x7f, "picture runs past"},
    {PICTURE, 7, 1, 0x40, "picture's header"},
    {PICTURE, 8, 4, 0xff, "slices run past"},
    {SLICE, 0, 1, 0x28, "header of the slice at 128,16"},
    {SLICE, 1, 1, 0, "header of the slice at 128,16"},
    {SLICE, 1, 1, 225, "header of the slice at 128,16"},
    {SLICE, 2, 1, 0xff, "header of the slice at 128,16"},
    {SLICE, 6, 1, 0xff, "header of the slice at 128,16"},
    {LUMA, 0, 5, 0, "luma of the slice at 128,16"},
    {CB, 60, 8, 0, "Cb of the slice at 128,16"},
    {CR, 60, 8, 0, "Cr of the slice at 128,16"},
    {ALPHA, 0, 0, 0xff, "alpha of the slice at 128,16"}, /* to the slice's end */
};

START_TEST(damage_is_named)
{
    rng r = rng_start(0);
    prores_format format = format_for(PRORES_4444, 384, 32);
    format.alpha = true;
    const frame source = frame_of_scene(&format, SCENE_GRAINY, &r);
    const packet p = our_encode(&reference_target, PRORES_4444, &source);
    frame whole = decode_as(&format, p), broken = frame_new(&format);
    const size_t at = part_offset(p, faults[_i].part) + faults[_i].offset;
    memset(p.bytes + at, faults[_i].byte,
           faults[_i].length ? (size_t)faults[_i].length : slice_offset(p, 5) - at);
    lg_error error;
    const lg_status status = our_decode(&test_target, p, &broken, &error);
    assert_refused(status, LG_ERROR_DATA, faults[_i].words);

    /* Either nothing is written, or every other slice is. */
    int wrong = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const bool in_slice = i % 384 / 128 == 1 && i / 384 % 32 >= 16;
        wrong += faults[_i].part < SLICE ? broken.samples[i] != 0
                                         : !in_slice && broken.samples[i] != whole.samples[i];
    }
    ck_assert_int_eq(wrong, 0);
    free(source.samples);
    free(whole.samples);
    free(broken.samples);
    free(p.bytes);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    rng r = rng_start(0);
    prores_format format = format_for(PRORES_PROXY, 40, 20);
    format.fields = PRORES_TOP_FIRST;
    frame f = frame_of_scene(&format, SCENE_GRAINY, &r);
    const packet whole = our_encode(&reference_target, PRORES_PROXY, &f);
    for (size_t size = 0; size < whole.size; size++) {
        const packet p = packet_copy(whole.bytes, size);
        lg_error error;
        ck_assert_int_eq(our_decode(&test_target, p, &f, &error), LG_ERROR_DATA);
        free(p.bytes);
    }
    free(f.samples);
    free(whole.bytes);
}
END_TEST

START_TEST(random_damage_has_one_outcome)
{
    rng r = rng_start(_i);
    const prores_profile profile = _i % PRORES_PROFILES;
    const prores_format format = random_format(profile, &r);
    frame ours = frame_of_scene(&format, rng_int(&r, 0, SCENES - 1), &r);
    const packet p = our_encode(&reference_target, profile, &ours);
    frame reference = frame_new(&format);
    memcpy(reference.samples, ours.samples, 2 * ours.count);
    for (int round = 0; round < 8; round++) {
        for (int at = rng_int(&r, slice_offset(p, 0), p.size - 1), end = at + rng_int(&r, 1, 20);
             at < end && at < (int)p.size; at++)
            p.bytes[at] = (uint8_t)rng_bits(&r);
        lg_error error = {0}, expected = {0};
        ck_assert_int_eq(our_decode(&test_target, p, &ours, &error),
                         our_decode(&reference_target, p, &reference, &expected));
        ck_assert_str_eq(error.message, expected.message);
        assert_same_samples(&ours, &reference);
    }
    free(ours.samples);
    free(reference.samples);
    free(p.bytes);
}
END_TEST

void add_damage_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "damage");
    tcase_add_loop_test(tests, damage_is_named, 0, COUNT(faults));
    tcase_add_test(tests, every_truncation_is_refused);
    tcase_add_loop_test(tests, random_damage_has_one_outcome, 0, 4 * PRORES_PROFILES);
}
