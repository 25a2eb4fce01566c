#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"

#define CAPTION "\x1c\2\x78\0\5hello"

/* Free it with metadata_free. */
static metadata metadata_of(const char *path)
{
    metadata m = {0};
    size_t size;
    lg_error error;
    const span file = read_whole(path);
    ck_assert(segments_read(file, &m, &(losses){0}, &size, &error));
    ck_assert_uint_eq(size, file.size);
    return m;
}

static const char *const routes[][2] = {
    {"jpg", "jpg"}, {"png", "png"}, {"tif", "tif"}, {"png", "tif"}, {"tif", "png"}};

START_TEST(xmp_iptc_icc_comments_and_the_date_survive_any_route)
{
    const span icc = make_icc(false), xmp = PACKET("a:b='Zo\xc3\xab &amp; co'", "");
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE, xmp);
    add_segment(&segments, MARKER_APP2, LITERAL("ICC_PROFILE\0\2\2"), span_from(icc, 100));
    add_segment(&segments, MARKER_APP2, LITERAL("ICC_PROFILE\0\1\2"), span_part(icc, 0, 100));
    add_segment(&segments, MARKER_APP13, PHOTOSHOP_SIGNATURE,
                LITERAL("8BIM\4\4\0\0\0\0\0\12" CAPTION));
    add_segment(&segments, MARKER_COM, LITERAL(""), LITERAL("100% caf\xc3\xa9"));
    write_with(segments, (span){0});
    must("touch -d '2001-02-03 04:05:06' in.jpg");
    const char *first = routes[_i][0], *second = routes[_i][1];
    assert_lacks(lutgrade("in.jpg" TINT "-o a.%s", first), "warning");
    assert_lacks(lutgrade("a.%s" TINT "-o b.%s", first, second), "warning");
    assert_lacks(lutgrade("b.%s" TINT "-o out.jpg", second), "warning");

    metadata m = metadata_of("out.jpg");
    ck_assert(span_equals(span_of(&m.xmp), xmp));
    ck_assert(span_equals(span_of(&m.icc), icc));
    ck_assert(span_equals(resources_iptc(span_of(&m.resources)), LITERAL(CAPTION)));
    ck_assert(holds(read_whole("out.jpg"), LITERAL("100% caf\xc3\xa9")));
    ck_assert_str_eq(must("date -r out.jpg '+%%F %%T'"), "2001-02-03 04:05:06");
    metadata_free(&m);
}
END_TEST

START_TEST(a_gain_map_that_is_missing_goes_with_its_xmp)
{
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                PACKET("xmlns:g='http://ns.adobe.com/hdr-gain-map/1.0/' g:Version='1.0' "
                       "xmlns:c=\"http://ns.google.com/photos/1.0/camera/\" c:MotionPhoto=\"1\" "
                       "c:BurstID='7' xmlns:k='http://ns.google.com/photos/1.0/container/'",
                       "<k:Directory><rdf:li><k:Item i:Semantic='GainMap'/></rdf:li></k:Directory>"
                       "<dc:title>g:Version</dc:title>"));
    add_segment(&segments, MARKER_APP2, LITERAL("MPF\0"), LITERAL("II*\0"));
    add_segment(&segments, 0xe5, LITERAL("Maker\0"), LITERAL("private"));
    write_with(segments, LITERAL("\xff\xd8\xff\xd9"));
    const char *said = lutgrade("in.jpg" TINT "-o out.jpg");
    assert_contains(said, "gain map");
    must("! grep -aE 'MPF|hdr-gain-map|Version=|MotionPhoto|GainMap' out.jpg");
    must("grep -a \"c:BurstID='7' *> *<dc:title>g:Version</dc:title></rdf:Description>\" out.jpg");
    must("grep -a private out.jpg");
}
END_TEST

START_TEST(xmp_too_large_for_a_segment_survives)
{
    buffer xmp = {0}, file = {0};
    const span shell = PACKET("", "<a:b></a:b>");
    const size_t middle = span_find(shell, LITERAL("</a:b>"));
    buffer_add(&xmp, span_part(shell, 0, middle));
    for (int i = 0; i < 30000; i++)
        buffer_add(&xmp, LITERAL("word "));
    buffer_add(&xmp, span_from(shell, middle));
    segments_write(&(metadata){.xmp = xmp}, make_jpeg((jpeg_recipe){8, 8, .across = 1}), &file);
    write_whole("in.jpg", keep(file));
    const span words = span_part(keep(xmp), middle, 150000);

    lutgrade("in.jpg" TINT "-o a.png");
    ck_assert(holds(read_whole("a.png"), words));
    must("! grep -a HasExtendedXMP a.png");
    lutgrade("a.png" TINT "-o out.jpg");
    metadata m = metadata_of("out.jpg");
    ck_assert(holds(span_of(&m.extended_xmp), words));
    write_whole("extension", span_of(&m.extended_xmp));
    must("grep -a \"HasExtendedXMP='$(md5sum <extension | cut -c -32 | tr a-f A-F)'\" out.jpg");
    metadata_free(&m);
}
END_TEST

enum {
    HEADER_BYTES = 33 /* of a PNG */
};

START_TEST(png_keeps_its_texts_and_color_chunks)
{
    enum {
        END_BYTES = 12,
        LEADING = 3
    };
    const span chunks[] = {
        make_chunk(LITERAL("gAMA\0\0\xd9\3")),
        make_chunk(LITERAL("cHRM\0\0\x7a\x26\0\0\x80\x84\0\1\x14\x90\0\0\x72\x10"
                           "\0\0\x42\x68\0\1\x37\x54\0\0\x33\x2c\0\0\x11\xf8")), /* BT.2020 */
        make_chunk(LITERAL("bKGD\0\1\0\2\0\3")),
        make_chunk(LITERAL("tEXtAuthor\0Zo\xeb")),
        make_chunk(LITERAL("iTXtTitle\0\0\0fr\0Titre\0\xc3\xa9t\xc3\xa9")),
        make_chunk(LITERAL("prIvate")),
    };
    must("ffmpeg -v error -f lavfi -i testsrc2=s=16x16 -frames:v 1 -dpi 300 plain.png");
    const span plain = read_whole("plain.png");
    buffer file = {0};
    buffer_add(&file, span_part(plain, 0, HEADER_BYTES));
    for (int i = 0; i < COUNT(chunks); i++) {
        if (i == LEADING)
            buffer_add(&file,
                       span_part(plain, HEADER_BYTES, plain.size - HEADER_BYTES - END_BYTES));
        buffer_add(&file, chunks[i]);
    }
    buffer_add(&file, span_from(plain, plain.size - END_BYTES));
    write_whole("in.png", keep(file));

    assert_contains(must("lutgrade info in.png"), "wide gamut yes");
    lutgrade("in.png" TINT "-o out.png");
    for (int i = 0; i < COUNT(chunks); i++)
        ck_assert_msg(holds(read_whole("out.png"), chunks[i]), "chunk %d is lost", i);
    lutgrade("in.png" TINT "-o out.jpg");
    metadata m = metadata_of("out.jpg");
    ck_assert_uint_gt(m.icc.size, 0);
    ck_assert(holds(span_of(&m.native), LITERAL("Author: Zo\xc3\xab")));
    ck_assert_double_eq(m.dpi[0], 300);
    metadata_free(&m);
}
END_TEST

static void add_extension(buffer *segments, const char *id, span packet, size_t stated_size)
{
    buffer body = {0};
    buffer_add(&body, span_of_text(id));
    buffer_add_number(&body, stated_size, 4, BIG);
    buffer_add_number(&body, 0, 4, BIG);
    buffer_add(&body, packet);
    add_segment(segments, MARKER_APP1, EXTENDED_XMP_SIGNATURE, keep(body));
}

#define ID "0123456789ABCDEF0123456789ABCDEF"

START_TEST(only_the_extended_xmp_that_is_linked_and_whole_is_kept)
{
    const span stale = PACKET("a:b='removed'", ""), current = PACKET("a:b='current'", "");
    const bool is_linked = _i > 0, is_whole = _i < 2;
    buffer segments = {0};
    add_extension(&segments, "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF", stale, stale.size);
    add_extension(&segments, ID, current, current.size + !is_whole);
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE,
                is_linked ? PACKET("xmlns:n='http://ns.adobe.com/xmp/note/'",
                                   "<n:HasExtendedXMP>" ID "</n:HasExtendedXMP>")
                          : PACKET("", ""));
    write_with(segments, (span){0});
    ck_assert_int_eq(!strstr(lutgrade("in.jpg" TINT "-o out.jpg"), "damaged"), is_whole);
    ck_assert(!holds(read_whole("out.jpg"), LITERAL("removed")));
    ck_assert_int_eq(holds(read_whole("out.jpg"), current), is_linked && is_whole);
}
END_TEST

START_TEST(info_explains_a_photo)
{
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE, make_exif(false, (span){0}));
    write_whole("in.jpg", make_jpeg((jpeg_recipe){48, 32, .across = 2, .quality = 80,
                                                  .segments = keep(segments)}));
    const char *facts = must("lutgrade info in.jpg --format png --json");
    assert_contains(facts, "\"quality\":80,\"sampling\":\"4:2:2\"");
    assert_contains(facts, "\"width\":48,\"height\":32,\"orientation\":6");
    assert_contains(facts, "\"output\":{\"format\":\"PNG\"");
}
END_TEST

static void write_png_with(const char *path, span chunk)
{
    const span plain = read_whole("plain.png");
    buffer file = {0};
    buffer_add(&file, span_part(plain, 0, HEADER_BYTES));
    buffer_add(&file, make_chunk(chunk));
    buffer_add(&file, span_from(plain, HEADER_BYTES));
    write_whole(path, keep(file));
}

START_TEST(png_refuses_only_the_chunks_that_it_must_know)
{
    must("ffmpeg -v error -f lavfi -i testsrc2=s=16x16 -frames:v 1 plain.png");
    write_png_with("keyless.png", LITERAL("tEXt \0words"));
    lutgrade("keyless.png" TINT "-o out.png");
    ck_assert(holds(read_whole("out.png"), LITERAL("tEXtComment\0words")));
    write_png_with("critical.png", LITERAL("NEWs"));
    assert_fails(try_lutgrade("critical.png" TINT "-o other.png"), 1, "critical chunk");
    write_png_with("broken.png", LITERAL("zTXtTitle\0\0not deflated"));
    assert_contains(lutgrade("broken.png" TINT "-o other.png"), "metadata is damaged");
}
END_TEST

void add_metadata_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "metadata");
    tcase_add_loop_test(tests, xmp_iptc_icc_comments_and_the_date_survive_any_route, 0,
                        COUNT(routes));
    tcase_add_test(tests, a_gain_map_that_is_missing_goes_with_its_xmp);
    tcase_add_test(tests, xmp_too_large_for_a_segment_survives);
    tcase_add_loop_test(tests, only_the_extended_xmp_that_is_linked_and_whole_is_kept, 0, 3);
    tcase_add_test(tests, png_keeps_its_texts_and_color_chunks);
    tcase_add_test(tests, info_explains_a_photo);
    tcase_add_test(tests, png_refuses_only_the_chunks_that_it_must_know);
}
