/* An HDR photo stays one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "base/ifd.h"
#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/gain_map.h"

#define HDRGM "xmlns:hdrgm='http://ns.adobe.com/hdr-gain-map/1.0/' hdrgm:Version='1.0' "
#define APPLE_TYPE(type) "<apdi:AuxiliaryImageType>" type "</apdi:AuxiliaryImageType>"
#define APPLE_GAIN_MAP "urn:com:apple:photo:2020:aux:hdrgainmap"

enum {
    ULTRA_HDR,
    APPLE
};

static span make_map(span xmp, int space)
{
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE, xmp);
    return make_jpeg((jpeg_recipe){24, 16, space, .segments = keep(segments)});
}

/* Ultra HDR's is in colour, so that grading it would show. */
static span make_gain_map(int style)
{
    return style == APPLE
               ? make_map(
                     PACKET("xmlns:apdi='a'",
                            APPLE_TYPE(
                                APPLE_GAIN_MAP) "<h:HDRGainMapHeadroom>4</h:HDRGainMapHeadroom>"),
                     JCS_GRAYSCALE)
               : make_map(PACKET(HDRGM "hdrgm:HDRCapacityMax='2.5' hdrgm:OffsetSDR='0'",
                                 "<hdrgm:GainMapMax><rdf:Seq><rdf:li>2</rdf:li><rdf:li>2.25"
                                 "</rdf:li><rdf:li>2.5</rdf:li></rdf:Seq></hdrgm:GainMapMax>"),
                          0);
}

static span make_depth_map(void)
{
    return make_map(PACKET("xmlns:apdi='a'", APPLE_TYPE("disparity")), JCS_GRAYSCALE);
}

/* Writes in.jpg, with a gain map and a depth map. The index is off by `slip` bytes. */
static void write_hdr_photo(int style, int slip)
{
    const span maps[] = {make_gain_map(style), make_depth_map()};
    const span header = LITERAL("MM\0*\0\0\0\10\0\1\xb0\2\0\7\0\0\0\x30\0\0\0\x1a\0\0\0\0"
                                "\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
    const size_t end = header.size + 32 + make_jpeg((jpeg_recipe){48, 32, .across = 1}).size - 2;
    buffer index = {0}, appended = {0}, segments = {0};
    buffer_add(&index, header);
    for (int i = 0; i < COUNT(maps); i++) {
        buffer_add_number(&index, maps[i].size, 8, BIG);
        buffer_add_number(&index, (end + appended.size + slip) << 32, 8, BIG);
        buffer_add(&appended, maps[i]);
    }
    if (style == ULTRA_HDR)
        add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                    PACKET(HDRGM "xmlns:k='http://ns.google.com/photos/1.0/container/'",
                           "<k:Directory><rdf:Seq/></k:Directory>"));
    else
        add_segment(&segments, MARKER_APP10, LITERAL("AROT\0"), LITERAL("curve"));
    add_segment(&segments, MARKER_APP2, MPF_SIGNATURE, keep(index));
    write_with(segments, keep(appended));
}

/* By the index; the main picture is number 0. Nothing if there is no such entry. */
static span indexed_picture(span file, int number)
{
    const span mpf = find_segment(file, MARKER_APP2, MPF_SIGNATURE);
    const ifd index = ifd_first(mpf);
    const span entry = span_part(ifd_find(&index, 0xb002).value, 16 * number, 16);
    if (!entry.data)
        return entry;
    return span_part(file, (number ? mpf.data - file.data : 0) + span_number(entry, 8, 4, BIG),
                     span_number(entry, 4, 4, BIG));
}

static void assert_directory_has(span file, span gain_map)
{
    char item[80];
    snprintf(item, sizeof item, "\"GainMap\" Item:Length=\"%zu\"", gain_map.size);
    ck_assert(holds(indexed_picture(file, 0), span_of_text(item)));
    ck_assert(holds(indexed_picture(file, 0), LITERAL("hdrgm:Version")));
}

START_TEST(a_jpeg_keeps_its_maps_byte_for_byte)
{
    write_hdr_photo(_i, 0);
    assert_lacks(lutgrade("in.jpg" TINT "-o out.jpg"), "warning");
    const span file = read_whole("out.jpg"), main = indexed_picture(file, 0);
    const jpeg_facts graded = read_jpeg(main);
    ck_assert_double_lt(tint_error(&graded, false), 2.5);
    ck_assert_ptr_eq(main.data + main.size, indexed_picture(file, 1).data);
    ck_assert(span_equals(indexed_picture(file, 1), make_gain_map(_i)));
    ck_assert(span_equals(indexed_picture(file, 2), make_depth_map()));
    if (_i == ULTRA_HDR)
        assert_directory_has(file, make_gain_map(_i));
    else
        ck_assert(holds(main, LITERAL("AROT\0curve")));

    assert_lacks(lutgrade("in.jpg" TINT "--strip gain-map -o sdr.jpg"), "warning");
    must("! grep -aiE 'hdrgm|gainmap|AROT' sdr.jpg");
    ck_assert(span_equals(indexed_picture(read_whole("sdr.jpg"), 1), make_depth_map()));
    ck_assert(!indexed_picture(read_whole("sdr.jpg"), 2).data);

    if (_i == APPLE)
        return;
    assert_contains(must("lutgrade info in.jpg"), "gain map");
    assert_contains(lutgrade("in.jpg" TINT "-o out.png"), "no place for its HDR gain map");
    must("! grep -aiE 'hdrgm|gainmap|Directory' out.png");
}
END_TEST

START_TEST(a_gain_map_is_found_where_the_index_is_wrong)
{
    write_hdr_photo(ULTRA_HDR, 7);
    assert_lacks(lutgrade("in.jpg" TINT "-o out.jpg"), "gain map");
    ck_assert(span_equals(indexed_picture(read_whole("out.jpg"), 1), make_gain_map(ULTRA_HDR)));
}
END_TEST

START_TEST(a_gain_map_that_is_damaged_is_not_claimed)
{
    write_hdr_photo(ULTRA_HDR, 0);
    const size_t end = read_whole("in.jpg").size - make_depth_map().size;
    must("head -c 60 /dev/zero | dd of=in.jpg bs=1 seek=%zu conv=notrunc status=none", end - 60);
    assert_contains(lutgrade("in.jpg" TINT "-o out.jpg"), "gain map is missing or damaged");
    must("! grep -aE 'hdrgm|GainMap|MPF' out.jpg");
}
END_TEST

/* A map that has been restated has its values by `curve`. */
static void assert_same_map(span got, span original, double (*curve)(double))
{
    const span a = read_jpeg(got).rgb, b = read_jpeg(original).rgb;
    ck_assert_uint_eq(a.size, b.size);
    double sum = 0;
    for (size_t i = 0; i < a.size; i++)
        sum += fabs(a.data[i] - 255 * curve(b.data[i] / 255.));
    ck_assert_double_lt(sum / (double)a.size, 2.5);
}

/* Apple's gain for a headroom of 4, as a share of its two stops. */
static double apple_in_stops(double value)
{
    return log2(1 + 3 * pow((value + 0.099) / 1.099, 1 / 0.45)) / 2;
}

START_TEST(maps_pass_through_heic_and_avif)
{
    const int style = _i % 2;
    const char *e = _i / 2 ? "avif" : "heic";
    write_hdr_photo(style, 0);
    assert_lacks(lutgrade("in.jpg" TINT "-o a.%s", e), "warning");
    assert_lacks(lutgrade("a.%s" TINT "-o b.%s", e, e), "warning");
    assert_lacks(lutgrade("b.%s" TINT "-o out.jpg", e), "warning");
    must("%s b.%s >/dev/null", _i / 2 ? "avifdec --info" : "heif-info", e);

    const span file = read_whole("out.jpg"), map = indexed_picture(file, 1);
    const bool is_restated = style == APPLE && _i / 2;
    assert_same_map(map, make_gain_map(style), is_restated ? apple_in_stops : fabs);
    assert_same_map(indexed_picture(file, 2), make_depth_map(), fabs);
    ck_assert(holds(indexed_picture(file, 2), LITERAL("disparity")));
    gain_map_formula forms[2];
    if (style == APPLE && !is_restated) {
        ck_assert(holds(map, LITERAL(APPLE_GAIN_MAP)) && holds(map, LITERAL("Headroom>4<")));
    } else {
        assert_directory_has(file, map);
        ck_assert(gain_map_read_xmp(find_segment(map, MARKER_APP1, XMP_SIGNATURE), &forms[0]));
        ck_assert(gain_map_read_iso(find_segment(map, MARKER_APP2, GAIN_MAP_SIGNATURE), &forms[1]));
        for (const gain_map_formula *f = forms; f < forms + 2; f++) {
            ck_assert_double_eq(f->result_headroom, is_restated ? 2 : 2.5);
            ck_assert_double_eq(f->terms[GAIN_MAX][1], is_restated ? 2 : 2.25);
            ck_assert_double_eq(f->terms[GAIN_RESULT_OFFSET][2], is_restated ? 0 : 1 / 64.);
        }
    }
    if (is_restated)
        return;
    assert_lacks(lutgrade("b.%s" TINT "--strip gain-map -o sdr.%s", e, e), "warning");
    must("grep -aq disparity sdr.%s; ! grep -aE 'tmap|gainmap' sdr.%s", e, e);
    lutgrade("b.%s --for web -o web.jpg", e);
    must("! grep -aE 'MPF|hdrgm|disparity' web.jpg");
    assert_contains(lutgrade("b.%s --convert srgb:pq -o pq.%s", e, e), "gain map does not hold");
}
END_TEST

/* The first release dropped the map, and gave the photo the recipe of any other. */
START_TEST(an_output_that_lost_its_gain_map_is_out_of_date)
{
    write_hdr_photo(APPLE, 0);
    write_whole("plain.jpg", make_jpeg((jpeg_recipe){48, 32, .across = 1}));
    lutgrade("in.jpg plain.jpg" TINT "-o out/");
    ck_assert_str_eq(must("cut -d' ' -f4 out/.lutgrade-ledger | sort -u | wc -l"), "2");
    assert_contains(lutgrade("in.jpg plain.jpg" TINT "-o out/"), "2 up to date");
}
END_TEST

void add_gain_map_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "gain-maps");
    tcase_add_loop_test(tests, a_jpeg_keeps_its_maps_byte_for_byte, 0, 2);
    tcase_add_loop_test(tests, maps_pass_through_heic_and_avif, 1, 4);
    tcase_add_test(tests, a_gain_map_is_found_where_the_index_is_wrong);
    tcase_add_test(tests, a_gain_map_that_is_damaged_is_not_claimed);
    tcase_add_test(tests, an_output_that_lost_its_gain_map_is_out_of_date);
}
