/* --strip, on photos. */
#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/exif.h"

/* Each statement of the place has "Paris" in it, and each other one "Ann". */
static void write_located_photo(span icc)
{
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE,
                LITERAL("MM\0*\0\0\0\x08\0\4"
                        "\1\x12\0\3\0\0\0\1\0\6\0\0"             /* orientation */
                        "\1\x3b\0\2\0\0\0\4Ann\0"                /* artist */
                        "\x87\x69\0\4\0\0\0\1\0\0\0\x3e"         /* EXIF */
                        "\x88\x25\0\4\0\0\0\1\0\0\0\x56\0\0\0\0" /* GPS */
                        "\0\1\x92\x7c\0\7\0\0\0\6\0\0\0\x50\0\0\0\0Paris\0"
                        "\0\1\0\x1c\0\7\0\0\0\6\0\0\0\x68\0\0\0\0Paris\0"));
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                PACKET("e:GPSLatitude='Paris' dji:GpsLongtitude='Paris' p:City='Paris' "
                       "p:Velocity='Ann'",
                       "<i:LocationShown><rdf:Bag><rdf:li>Paris</rdf:li></rdf:Bag>"
                       "</i:LocationShown>"));
    add_segment(&segments, MARKER_APP13, PHOTOSHOP_SIGNATURE,
                LITERAL("8BIM\4\4\0\0\0\0\0\x12\x1c\2\x5a\0\5Paris\x1c\2\x50\0\3Ann"
                        "8BIM\4\x24\0\0\0\0\0\6Paris\0"));
    add_segment(&segments, 0xe6, LITERAL("GoPro\0"), LITERAL("Paris"));
    add_segment(&segments, MARKER_COM, LITERAL(""), LITERAL("Ann"));
    add_segment(&segments, MARKER_APP2, LITERAL("ICC_PROFILE\0\1\1"), icc);
    write_with(segments, (span){0});
}

static int count_in(span bytes, span word)
{
    int count = 0;
    for (; holds(bytes, word); count++)
        bytes = span_from(bytes, span_find(bytes, word) + 1);
    return count;
}

/* A PNG compresses some of its metadata, so each result is looked at as a JPEG. */
START_TEST(only_what_was_named_goes)
{
    static const char *const formats[] = {"jpg", "jpg", "png", "png"};
    const char *format = formats[_i];
    const bool all = _i % 2;
    const span icc = make_icc(false);
    write_located_photo(icc);
    ck_assert_int_eq(count_in(read_whole("in.jpg"), LITERAL("Paris")), 9);
    lutgrade("in.jpg" TINT "-o whole.%s", format);
    assert_lacks(
        lutgrade("whole.%s" TINT "--strip %s -o less.%s", format, all ? "all" : "location", format),
        "warning");
    must("! grep -a Paris less.%s", format);
    lutgrade("less.%s" TINT "-o out.jpg", format);
    const span file = read_whole("out.jpg");
    ck_assert_int_eq(count_in(file, LITERAL("Paris")), 0);
    ck_assert(all ? !holds(file, LITERAL("Ann")) : count_in(file, LITERAL("Ann")) >= 4);
    ck_assert(holds(file, icc));
    ck_assert_int_eq(exif_orientation(find_segment(file, MARKER_APP1, EXIF_SIGNATURE)), 6);
}
END_TEST

START_TEST(an_output_that_was_not_stripped_is_out_of_date)
{
    write_located_photo(make_icc(false));
    lutgrade("in.jpg" TINT "-o out/");
    assert_fails(try_lutgrade("in.jpg" TINT "--strip location -o out/"), 1, "--overwrite");
}
END_TEST

START_TEST(an_orientation_is_added_without_moving_the_other_tags)
{
    buffer exif = {0};
    buffer_add(&exif, LITERAL("II*\0\x08\0\0\0\1\0\x0f\1\2\0\6\0\0\0\x1a\0\0\0\0\0\0\0Canon\0"));
    for (int orientation = 8; orientation > 0; orientation--) {
        exif_set_orientation(&exif, orientation);
        ck_assert_int_eq(exif_orientation(span_of(&exif)), orientation);
    }
    char camera[16];
    exif_camera(span_of(&exif), camera, sizeof camera);
    ck_assert_str_eq(camera, "Canon");
    buffer_replace(&exif, exif_minimal(3, true));
    ck_assert_int_eq(exif_orientation(span_of(&exif)), 3);
    ck_assert_int_eq(exif_color_space(keep(exif)), EXIF_SRGB);
}
END_TEST

void add_strip_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "strip");
    tcase_add_loop_test(tests, only_what_was_named_goes, 0, 4);
    tcase_add_test(tests, an_output_that_was_not_stripped_is_out_of_date);
    tcase_add_test(tests, an_orientation_is_added_without_moving_the_other_tags);
}
