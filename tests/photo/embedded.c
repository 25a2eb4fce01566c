/* The pictures and clips inside a JPEG: none stays ungraded, and none is lost. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"

#define GOOGLE "http://ns.google.com/photos/1.0/"

static span make_preview(void)
{
    return make_jpeg((jpeg_recipe){96, 64, .across = 2});
}

static span after(span s, span label)
{
    ck_assert_msg(holds(s, label), "there is no %s", label.data);
    return span_from(s, span_find(s, label) + label.size);
}

static void assert_tinted(span jpeg, int width)
{
    const jpeg_facts found = read_jpeg(jpeg);
    ck_assert_int_eq(found.recipe.width, width);
    ck_assert_double_lt(tint_error(&found, false), 2.5);
}

START_TEST(a_preview_is_graded_where_it_lies)
{
    const span preview = make_preview();
    buffer body = {0}, segments = {0};
    buffer_add(&body, _i ? LITERAL("Maker") : make_exif(false, (span){0}));
    buffer_add(&body, LITERAL("before"));
    buffer_add(&body, preview);
    buffer_add(&body, LITERAL("after"));
    add_segment(&segments, _i ? 0xe4 : MARKER_APP1, _i ? LITERAL("") : EXIF_SIGNATURE, keep(body));
    write_with(segments, (span){0});
    assert_lacks(lutgrade("in.jpg" TINT "-o out.jpg"), "warning");
    const span found = after(read_whole("out.jpg"), LITERAL("before"));
    assert_tinted(found, 96);
    ck_assert(span_starts(span_from(found, preview.size), LITERAL("after")));
}
END_TEST

START_TEST(a_preview_that_cannot_be_graded_is_dropped)
{
    const span preview = make_preview();
    buffer segments = {0};
    add_segment(&segments, MARKER_APP2, LITERAL(""), span_part(preview, 0, 900));
    add_segment(&segments, 0xe3, LITERAL(""), span_from(preview, 900));
    add_segment(&segments, 0xe5, LITERAL("Maker\0"), LITERAL("private"));
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                PACKET("xmlns:i='" GOOGLE "image/' xmlns:d='" GOOGLE "depthmap/' i:Data='iVBORw0' "
                       "d:Data='/9j/depth'",
                       "<a:Copy>/9j/copy</a:Copy>"));
    write_with(segments, (span){0});
    const char *said = lutgrade("in.jpg" TINT "-o out.jpg");
    assert_contains(said, "a preview in it could not be graded");
    assert_contains(said, "ungraded picture in its XMP");
    ck_assert(!holds(read_whole("out.jpg"), span_part(preview, 700, 100)));
    ck_assert(!holds(read_whole("out.jpg"), span_part(preview, 900, 100)));
    ck_assert_str_eq(must("grep -aoE 'private|iVBOR|/9j/[a-z]*' out.jpg | xargs"),
                     "/9j/depth private");
}
END_TEST

/* A preview, a second eye and a depth map. */
START_TEST(the_pictures_of_an_index_are_graded_or_carried)
{
    const span pictures[] = {make_preview(), make_jpeg((jpeg_recipe){48, 32, .across = 1}),
                             make_jpeg((jpeg_recipe){24, 16, .space = JCS_GRAYSCALE})};
    const unsigned types[] = {0x010001, 0x020002, 0};
    const span header = LITERAL("MM\0*\0\0\0\10\0\1\xb0\2\0\7\0\0\0\x40\0\0\0\x1a\0\0\0\0");
    buffer entries = {0}, appended = {0}, segments = {0};
    buffer_add(&entries, header);
    buffer_add(&entries, LITERAL("\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0"));
    for (int i = 0; i < COUNT(pictures); i++) {
        buffer_add_number(&entries, types[i], 4, BIG);
        buffer_add_number(&entries, pictures[i].size, 4, BIG);
        buffer_add_number(&entries, header.size + 64 + pictures[1].size - 2 + appended.size, 4,
                          BIG);
        buffer_add_number(&entries, 0, 4, BIG);
        buffer_add(&appended, pictures[i]);
    }
    add_segment(&segments, MARKER_APP2, MPF_SIGNATURE, keep(entries));
    write_with(segments, keep(appended));
    assert_lacks(lutgrade("in.jpg" TINT "-o out.jpg"), "warning");

    const span file = read_whole("out.jpg"), index = after(file, MPF_SIGNATURE);
    span found[4];
    for (int i = 0; i < COUNT(found); i++)
        found[i] = span_part(i ? index : file, span_number(index, header.size + 16 * i + 8, 4, BIG),
                             span_number(index, header.size + 16 * i + 4, 4, BIG));
    ck_assert_ptr_eq(found[0].data + found[0].size, found[1].data);
    assert_tinted(found[1], 96);
    assert_tinted(found[2], 48);
    ck_assert(span_equals(found[3], pictures[2]));

    assert_contains(lutgrade("in.jpg" TINT "-o out.png"), "no place for its further pictures");
    must("truncate -s -10 in.jpg");
    assert_contains(lutgrade("in.jpg" TINT "-o cut.jpg"), "missing or damaged");
    ck_assert(!holds(read_whole("cut.jpg"), MPF_SIGNATURE));
}
END_TEST

#define TIME_RECORD LITERAL("\0\0\1\x0a\4\0\0\0Time1500000000000")

/* With a record of the time, and one of the clip unless that is empty. */
static span make_samsung_trailer(span clip)
{
    buffer records[2] = {0}, trailer = {0};
    buffer_add(&records[0], LITERAL("\0\0\x30\x0a\x10\0\0\0MotionPhoto_Data"));
    buffer_add(&records[0], clip);
    buffer_add(&records[1], TIME_RECORD);
    const span both[] = {keep(records[0]), keep(records[1])};
    const int first = !clip.size;
    for (int i = first; i < 2; i++)
        buffer_add(&trailer, both[i]);
    buffer_add(&trailer, LITERAL("SEFHj\0\0\0"));
    buffer_add_number(&trailer, 2 - first, 4, !BIG);
    for (int i = first; i < 2; i++) {
        buffer_add(&trailer, span_part(both[i], 0, 4));
        buffer_add_number(&trailer, both[1].size + (i ? 0 : both[0].size), 4, !BIG);
        buffer_add_number(&trailer, both[i].size, 4, !BIG);
    }
    buffer_add_number(&trailer, 12 + 12 * (2 - first), 4, !BIG);
    buffer_add(&trailer, LITERAL("SEFT"));
    return keep(trailer);
}

START_TEST(a_panorama_with_no_end_marker_is_whole_and_keeps_its_trailer)
{
    const span jpeg = make_preview(), trailer = make_samsung_trailer((span){0});
    for (size_t cut = 2; cut < 200; cut += 100) {
        buffer file = {0};
        buffer_add(&file, span_part(jpeg, 0, jpeg.size - cut));
        buffer_add(&file, trailer);
        write_whole("in.jpg", keep(file));
        const outcome run = try_lutgrade("in.jpg" TINT "--overwrite -o out.jpg");
        ck_assert_int_eq(run.status, cut > 2);
        assert_lacks(run.err, "warning");
    }
    const span file = read_whole("out.jpg");
    assert_tinted(file, 96);
    ck_assert(span_equals(span_from(file, file.size - trailer.size), trailer));
}
END_TEST

static long number_after(span s, span label)
{
    return strtol((const char *)after(s, label).data, NULL, 10);
}

START_TEST(a_motion_clip_is_graded_and_stays_where_its_xmp_says)
{
    const bool is_samsung = _i;
    must(FFMPEG "-f lavfi -i color=0x4080c0:s=64x48:d=0.12 -c:v mpeg4 clip.mp4");
    const span clip = read_whole("clip.mp4");
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                PACKET("xmlns:c='" GOOGLE "camera/' xmlns:Container='" GOOGLE "container/' "
                       "c:MotionPhoto='1' c:MicroVideoOffset='1'",
                       "<Container:Directory><rdf:Seq/></Container:Directory>"));
    write_with(segments, is_samsung ? make_samsung_trailer(clip) : clip);
    assert_lacks(lutgrade("in.jpg" TINT "-o out/"), "warning");
    assert_contains(lutgrade("in.jpg" TINT "-o out/"), "1 up to date");
    ck_assert_str_eq(must("ls -A out | xargs"), ".lutgrade-ledger in.jpg");

    const span file = read_whole("out/in.jpg");
    const long length = number_after(file, LITERAL("MicroVideoOffset='"));
    ck_assert_int_eq(number_after(file, LITERAL("\"MotionPhoto\" Item:Length=\"")), length);
    ck_assert_int_eq(number_after(file, LITERAL("Item:Padding=\"")), is_samsung ? 24 : 0);
    const span rest = span_from(file, file.size - length);
    const span graded = span_part(rest, 0, span_find(rest, TIME_RECORD));
    const span trailer = is_samsung ? make_samsung_trailer(graded) : graded;
    ck_assert(span_equals(span_from(file, file.size - trailer.size), trailer));
    write_whole("graded.mp4", graded);
    must(FFMPEG "-i graded.mp4 -vf scale=1:1 -pix_fmt rgb24 -f rawvideo frames");
    const span frames = read_whole("frames");
    double wanted[3];
    tint((double[]){0.25, 0.5, 0.75}, wanted);
    ck_assert_uint_eq(frames.size, 3 * 3);
    for (size_t i = 0; i < frames.size; i++)
        ck_assert_double_eq_tol(frames.data[i], 255 * wanted[i % 3], 5);

    assert_lacks(lutgrade("in.jpg" TINT "-o out.heic"), "warning");
    const span heic = read_whole("out.heic");
    ck_assert(span_equals(after(heic, LITERAL("mpvd")), graded));
    ck_assert_int_eq(number_after(heic, LITERAL("\"MotionPhoto\" Item:Length=\"")), graded.size);
    assert_contains(lutgrade("out.heic" TINT "-o out.tif"), "no place for its motion clip");
    ck_assert(!holds(read_whole("out.tif"), LITERAL("MotionPhoto")));
}
END_TEST

START_TEST(a_damaged_motion_clip_fails_the_photo)
{
    write_with((buffer){0}, LITERAL("\0\0\0\14ftypisom\0\0\0\10moov"));
    const outcome run = try_lutgrade("in.jpg" TINT "-o out.jpg");
    assert_fails(run, 1, "error: in.jpg: its motion clip");
    assert_lacks(run.err, "/proc");
}
END_TEST

void add_embedded_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "embedded");
    tcase_add_loop_test(tests, a_preview_is_graded_where_it_lies, 0, 2);
    tcase_add_test(tests, a_preview_that_cannot_be_graded_is_dropped);
    tcase_add_test(tests, the_pictures_of_an_index_are_graded_or_carried);
    tcase_add_test(tests, a_panorama_with_no_end_marker_is_whole_and_keeps_its_trailer);
    tcase_add_loop_test(tests, a_motion_clip_is_graded_and_stays_where_its_xmp_says, 0, 2);
    tcase_add_test(tests, a_damaged_motion_clip_fails_the_photo);
}
