/* The parsers on their own, without the command. */
#include <stdio.h>

#include <jpeglib.h>

#include "batch/record.h"
#include "photo/fixtures.h"
#include "photo/jpeg/validate.h"
#include "photo/metadata/xmp.h"

START_TEST(a_record_reads_back_and_a_torn_one_does_not)
{
    rng r = rng_start(5);
    for (int i = 0; i < 200; i++) {
        const record written = {rng_bits(&r), rng_bits(&r), i, rng_bits(&r)};
        char line[2 * RECORD_BYTES];
        record read;
        record_format(&written, line);
        const int torn = rng_int(&r, 0, RECORD_BYTES - 1);
        ck_assert(!record_parse(span_part(span_of_text(line), 0, torn), &read));
        record_format(&written, line + torn);
        ck_assert(record_parse(span_of_text(line), &read));
        ck_assert(memcmp(&read, &written, sizeof read) == 0);
        line[torn + 1] = '2';
        ck_assert(!record_parse(span_of_text(line), &read));
    }
}
END_TEST

START_TEST(validation_tells_whole_from_short)
{
    rng r = rng_start(7);
    for (int i = 0; i < 100; i++) {
        const jpeg_recipe recipe = {rng_int(&r, 1, 80),
                                    rng_int(&r, 1, 80),
                                    .across = rng_int(&r, 1, 2),
                                    .down = rng_int(&r, 1, 2),
                                    .quality = i % 4 ? rng_int(&r, 1, 100) : 100,
                                    .restart_interval = i % 3 ? 0 : rng_int(&r, 1, 9),
                                    .grain = rng_int(&r, 0, 1) * 255,
                                    .optimized = i % 5 < 2};
        const span whole = make_jpeg(recipe);
        ck_assert_msg(jpeg_validate(whole), "JPEG %d is whole", i);
        const size_t at = i % 2 ? whole.size - 4 : whole.size * 9 / 10, end_marker = whole.size - 2;
        ck_assert_msg(!jpeg_validate(with_splice(whole, at, end_marker)), "JPEG %d is short", i);
    }
    ck_assert(!jpeg_validate(make_jpeg((jpeg_recipe){40, 40, .progressive = true})));
}
END_TEST

static void count_warning(j_common_ptr d, int level)
{
    d->err->num_warnings += level < 0;
}

static bool decodes_without_warning(span jpeg)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct d = {.err = jpeg_std_error(&errors)};
    errors.emit_message = count_warning;
    jpeg_create_decompress(&d);
    jpeg_mem_src(&d, jpeg.data, jpeg.size);
    jpeg_read_header(&d, TRUE);
    jpeg_read_coefficients(&d);
    jpeg_destroy_decompress(&d);
    return errors.num_warnings == 0;
}

/* These are long enough to be cut into chunks. At quality 100 few blocks end early, so that many
 * readers fail to synchronise. */
START_TEST(validation_finds_a_gap_or_a_repeat_anywhere)
{
    static const int restart_intervals[] = {0, 0, 2, 70, 1500};
    rng r = rng_start(8 + _i);
    const span whole = make_jpeg((jpeg_recipe){
        rng_int(&r, 900, 1200), rng_int(&r, 700, 900), .across = 1 + (_i % 3 > 0),
        .down = 1 + (_i % 3 > 1), .quality = _i % 4 ? 95 : 100, .grain = _i % 4 ? 30 : 255,
        .restart_interval = restart_intervals[_i % COUNT(restart_intervals)], .optimized = _i % 2});
    ck_assert_uint_gt(whole.size, 200000);
    ck_assert(jpeg_validate(whole));
    for (int i = 0; i < 8; i++) {
        const int at = rng_int(&r, 5000, (int)whole.size - 5000), length = rng_int(&r, 2000, 4000);
        const span spliced = with_splice(whole, at, i % 2 ? at + length : at - length);
        ck_assert_msg(!jpeg_validate(spliced), "splice %d at %d", i, at);
    }
}
END_TEST

/* One wrong bit often leaves as many blocks as before, and then no decoder can tell. */
START_TEST(what_validation_passes_libjpeg_decodes)
{
    rng r = rng_start(9);
    const span whole = make_jpeg((jpeg_recipe){320, 200, .across = 2, .down = 2, .quality = 90,
                                               .grain = 20, .restart_interval = 20 * _i});
    buffer flipped = {0};
    buffer_add(&flipped, whole);
    int passed = 0, refused = 0;
    for (int i = 0; i < 400; i++) {
        const int at = rng_int(&r, 1000, (int)whole.size - 1000);
        flipped.data[at] ^= 1 << rng_int(&r, 0, 7);
        const bool passes = jpeg_validate(span_of(&flipped));
        ck_assert_msg(!passes || decodes_without_warning(span_of(&flipped)), "a flip at %d", at);
        passed += passes;
        refused += !passes;
        flipped.data[at] = whole.data[at];
    }
    buffer_free(&flipped);
    ck_assert(passed > 0 && refused > 0);
}
END_TEST

/* One MCU. A DC symbol is the bit 0. AC has 00 to end a block, 01 for sixteen zeros, and 10 and
 * 110 for a value of one bit after fourteen zeros and after fifteen. */
static bool validates(span coded, bool has_quantizers)
{
    buffer jpeg = {0};
    buffer_add(&jpeg, LITERAL("\xff\xd8"));
    if (has_quantizers)
        add_segment(&jpeg, 0xdb, LITERAL(""), (span){(const uint8_t[65]){0}, 65});
    add_segment(&jpeg, 0xc0, LITERAL("\10\0\10\0\10\3"), LITERAL("\1\x11\0\2\x11\0\3\x11\0"));
    add_segment(&jpeg, 0xc4, (span){(const uint8_t[17]){0x00, 1}, 17}, LITERAL("\0"));
    add_segment(&jpeg, 0xc4, (span){(const uint8_t[17]){0x10, 0, 3, 1}, 17},
                LITERAL("\0\xf0\xe1\xf1"));
    add_segment(&jpeg, 0xda, LITERAL("\3\1\0\2\0\3\0"), LITERAL("\0\x3f\0"));
    buffer_add(&jpeg, coded);
    buffer_add(&jpeg, LITERAL("\xff\xd9"));
    return jpeg_validate(keep(jpeg));
}

START_TEST(validation_refuses_an_overfull_block_and_missing_quantizers)
{
    const span full = LITERAL("\x2b\x40"),  /* 0 01 01 01 10 1, 0 00, 0 00 */
        overfull = LITERAL("\x2b\xa0\x7f"); /* 0 01 01 01 110 1, 0 00, 0 00 */
    ck_assert(validates(full, true));
    ck_assert(!validates(overfull, true));
    ck_assert(!validates(full, false));
}
END_TEST

#define GAIN "xmlns:h='http://ns.adobe.com/hdr-gain-map/1.0/'"

/* What is left, spaces aside. */
static const char *const erasures[][2] = {
    {"<d h:V='1' " GAIN " k='>'/>", "<dk='>'/>"},
    {"<d " GAIN "><h:V><h:V/><i a='/>'>1</i></h:V><k/></d>", "<d><k/></d>"},
    {"<d " GAIN "><!--<h:V>--><k>h:V='1'</k></d>", "<d><!--<h:V>--><k>h:V='1'</k></d>"},
    {"<d " GAIN " hh:V='1'><h:V/></d>", "<dhh:V='1'></d>"},
    {"<d xmlns:h='other' h:V='1'/>", "<dxmlns:h='other'h:V='1'/>"},
    {"<d " GAIN "><h:V>unfinished", "<d>"},
};

START_TEST(xmp_loses_only_the_topic)
{
    buffer xmp = {0};
    buffer_add(&xmp, span_of_text(erasures[_i][0]));
    xmp_erase(&xmp, XMP_GAIN_MAP);
    char left[200] = "", *end = left;
    for (size_t i = 0; i < xmp.size; i++)
        if (xmp.data[i] != ' ')
            *end++ = (char)xmp.data[i];
    buffer_free(&xmp);
    ck_assert_str_eq(left, erasures[_i][1]);
}
END_TEST

void add_parser_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "parsers");
    tcase_add_test(tests, a_record_reads_back_and_a_torn_one_does_not);
    tcase_add_test(tests, validation_tells_whole_from_short);
    tcase_add_loop_test(tests, validation_finds_a_gap_or_a_repeat_anywhere, 0, 10);
    tcase_add_loop_test(tests, what_validation_passes_libjpeg_decodes, 0, 2);
    tcase_add_test(tests, validation_refuses_an_overfull_block_and_missing_quantizers);
    tcase_add_loop_test(tests, xmp_loses_only_the_topic, 0, COUNT(erasures));
}
