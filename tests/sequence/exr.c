#include <string.h>

#include "sequence/cases.h"
#include "support/half.h"

enum {
    HALF = 1,
    FLOAT
};

typedef struct channel {
    const char *name;
    int type;
    float value; /* of every pixel */
} channel;

/* In the order of their names, and ending with a NULL one. */
#define CHANNELS(...) ((const channel[]){__VA_ARGS__, {0}})
#define RGB(r, g, b) CHANNELS({"B", HALF, b}, {"G", HALF, g}, {"R", HALF, r})

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t half_of(float value)
{
    uint32_t half = 0;
    while (decode_half(half) != value)
        half++;
    return half;
}

static void add_attribute(buffer *file, span name_and_type, int size, const uint32_t *words)
{
    buffer_add(file, name_and_type);
    buffer_add_number(file, 0, 1, !BIG);
    buffer_add_number(file, size, 4, !BIG);
    for (int at = 0; at < size; at += 4)
        buffer_add_number(file, words[at / 4], size < 4 ? size : 4, !BIG);
}

static void add_row(buffer *row, const channel *channels, int width)
{
    for (const channel *c = channels; c->name; c++)
        for (int x = 0; x < width; x++)
            buffer_add_number(row, c->type == HALF ? half_of(c->value) : bits_of(c->value),
                              2 * c->type, !BIG);
}

/* Uncompressed. `box` is its data window, and it shows 0..3 by 0..1. */
static void write_exr_in(const char *path, const channel *channels, const uint32_t box[4])
{
    buffer file = {0}, list = {0}, row = {0};
    for (const channel *c = channels; c->name; c++) {
        buffer_add(&list, (span){(const uint8_t *)c->name, strlen(c->name) + 1});
        buffer_add_number(&list, c->type, 8, !BIG);
        buffer_add_number(&list, 0x100000001, 8, !BIG);
    }
    buffer_add(&file, LITERAL("v/1\1\2\0\0\0channels\0chlist\0"));
    buffer_add_number(&file, list.size + 1, 4, !BIG);
    buffer_add(&file, span_of(&list));
    buffer_add(&file, LITERAL("\0owner\0string\0\3\0\0\0Ann"));
    add_attribute(&file, LITERAL("compression\0compression"), 1, (uint32_t[]){0});
    add_attribute(&file, LITERAL("dataWindow\0box2i"), 16, box);
    add_attribute(&file, LITERAL("displayWindow\0box2i"), 16, (uint32_t[]){0, 0, 3, 1});
    add_attribute(&file, LITERAL("latitude\0float"), 4, (uint32_t[]){bits_of(48)});
    add_attribute(&file, LITERAL("lineOrder\0lineOrder"), 1, (uint32_t[]){0});
    add_attribute(&file, LITERAL("pixelAspectRatio\0float"), 4, (uint32_t[]){bits_of(1)});
    add_attribute(&file, LITERAL("timeCode\0timecode"), 8, (uint32_t[]){0x10203012, 0});
    add_attribute(&file, LITERAL("ours\0unheardOf"), 4, (uint32_t[]){7});
    buffer_add(&file, LITERAL("\0"));
    add_row(&row, channels, 4);
    for (size_t y = 0, first = file.size + 16; y < 2; y++)
        buffer_add_number(&file, first + y * (8 + row.size), 8, !BIG);
    for (int y = 0; y < 2; y++) {
        buffer_add_number(&file, box[1] + y, 4, !BIG);
        buffer_add_number(&file, row.size, 4, !BIG);
        buffer_add(&file, span_of(&row));
    }
    write_file(path, span_of(&file));
    buffer_free(&file);
    buffer_free(&list);
    buffer_free(&row);
}

static void write_exr(const char *path, const channel *channels)
{
    write_exr_in(path, channels, (uint32_t[]){0, 0, 3, 1});
}

/* Of an uncompressed file. */
static void assert_last_row(const char *path, const channel *channels)
{
    buffer row = {0};
    add_row(&row, channels, 4);
    const span file = read_file(path);
    ck_assert(span_equals(span_from(file, file.size - row.size), span_of(&row)));
    buffer_free(&row);
}

static void assert_header_kept(const char *before, const char *after)
{
    must("exrheader %s | tail -n +4 >was; exrheader %s >now; test -s was; ! grep -vxFf now was >&2",
         before, after);
}

static const struct {
    const channel *in, *out;
} doublings[] = {
    {RGB(-0.5f, 1, 3000), RGB(-1, 2, 6000)},
    {CHANNELS({"B", FLOAT, 1e6f}, {"G", HALF, 1}, {"R", HALF, 2}, {"Z", FLOAT, 0.1f}),
     CHANNELS({"B", FLOAT, 2e6f}, {"G", HALF, 2}, {"R", HALF, 4}, {"Z", FLOAT, 0.1f})},
    {CHANNELS({"A", HALF, 0}, {"B", HALF, 1}, {"G", HALF, 2}, {"R", HALF, 3}),
     CHANNELS({"A", HALF, 0}, {"B", HALF, 2}, {"G", HALF, 4}, {"R", HALF, 6})},
    {CHANNELS({"Y", HALF, 3}), CHANNELS({"Y", HALF, 6})},
    {CHANNELS({"a.B", HALF, 1}, {"a.G", HALF, 1}, {"a.R", HALF, 1}, {"v.Combined.B", HALF, 1},
              {"v.Combined.G", HALF, 2}, {"v.Combined.R", HALF, 3}),
     CHANNELS({"a.B", HALF, 1}, {"a.G", HALF, 1}, {"a.R", HALF, 1}, {"v.Combined.B", HALF, 2},
              {"v.Combined.G", HALF, 4}, {"v.Combined.R", HALF, 6})},
};

START_TEST(a_stop_doubles_the_color_and_keeps_all_else)
{
    for (int i = 0; i < COUNT(doublings); i++)
        write_exr_in(numbered("%d.exr", i), doublings[i].in, (uint32_t[]){-2, 5, 1, 6});
    assert_lacks(lutgrade("*.exr --exposure 1 -o out"), "warning");
    for (int i = 0; i < COUNT(doublings); i++)
        assert_last_row(numbered("out/%d.exr", i), doublings[i].out);
    assert_header_kept("1.exr", "out/1.exr");
}
END_TEST

START_TEST(color_is_divided_by_alpha_for_the_look)
{
    write_exr("in.exr",
              CHANNELS({"A", HALF, 0.5f}, {"B", HALF, 0}, {"G", HALF, 0}, {"R", HALF, 0.25f}));
    lutgrade("in.exr --cdl '1 1 1 0.5 0.5 0.5 1 1 1 1' -o out.exr");
    assert_last_row("out.exr", CHANNELS({"A", HALF, 0.5f}, {"B", HALF, 0.25f}, {"G", HALF, 0.25f},
                                        {"R", HALF, 0.5f}));
}
END_TEST

START_TEST(tiles_parts_and_compression_are_kept)
{
    write_exr("a.exr", RGB(0.25f, 0.5f, 1));
    must("exrmaketiled -z dwaa a.exr tiled.exr;"
         "exrmultipart -combine -i tiled.exr::first a.exr::second -o in.exr");
    lutgrade("in.exr" TURN "-o out.exr");
    assert_header_kept("in.exr", "out.exr");
    assert_last_row("out.exr", RGB(0.25f, 0.5f, 1));
    must("exrmultipart -separate -i out.exr -o part; exrmaketiled -z none part.1.exr plain.exr");
    assert_last_row("plain.exr", RGB(0.5f, 1, 0.25f));
}
END_TEST

START_TEST(the_chromaticities_follow_the_space)
{
    write_exr("in.exr", RGB(1, 1, 1));
    lutgrade("in.exr --convert linear-709:acescg -o cg.exr");
    assert_contains(must("lutgrade info cg.exr"), "acescg, stated by its colorInteropID");
    assert_contains(must("exrheader cg.exr"), "red   (0.713 0.293)");
    lutgrade("cg.exr" TURN "-o turned.exr");
    assert_header_kept("cg.exr", "turned.exr");
}
END_TEST

START_TEST(another_format_gets_what_a_viewer_shows)
{
    write_exr_in("in.exr", RGB(1, 0, 0), (uint32_t[]){2, -1, 5, 0});
    lutgrade("in.exr" TURN "-o out.png");
    ck_assert_str_eq(
        must(FFMPEG "-i out.png -pix_fmt rgb24 -f rawvideo - | od -An -v -tu1 | xargs"),
        "0 0 0 0 0 0 0 0 255 0 0 255 0 0 0 0 0 0 0 0 0 0 0 0");
}
END_TEST

START_TEST(linear_light_gets_a_curve_and_loses_it)
{
    write_exr("in.exr", RGB(4, 4, 4));
    lutgrade("in.exr --lut identity -o out.png");
    assert_contains(must("lutgrade info out.png"), "name srgb");
    must(FFMPEG "-f lavfi -i color=0x808080:s=4x2,format=rgb24 -frames:v 1 grey.png");
    assert_contains(lutgrade("grey.png --lut identity -o grey.exr"), "holds linear light");
    must("exrmaketiled -z none grey.exr plain.exr");
    const span file = read_file("plain.exr");
    float last;
    memcpy(&last, file.data + file.size - 4, 4);
    ck_assert_float_eq_tol(last, 0.21586f, 1e-4f);
    lutgrade("grey.exr --lut identity -o back.dpx");
    const span back = read_file("back.dpx");
    ck_assert_uint_eq(span_number(back, back.size - 2, 2, BIG), 0x8080);
}
END_TEST

START_TEST(stripping_takes_attributes)
{
    write_exr("in.exr", RGB(1, 1, 1));
    lutgrade("in.exr" TURN "--strip location -o a.exr");
    lutgrade("in.exr" TURN "--strip all -o b.exr");
    must("grep -q Ann a.exr; test -s b.exr; ! grep -e latitude -e Ann b.exr && ! grep latitude "
         "a.exr");
}
END_TEST

START_TEST(damage_and_excess_are_refused)
{
    write_exr("whole.exr", RGB(1, 1, 1));
    must("head -c -1 whole.exr >cut.exr; head -c 100 whole.exr >header.exr");
    write_exr_in("wide.exr", RGB(1, 1, 1), (uint32_t[]){INT32_MIN, 0, INT32_MAX, 1});
    write_exr_in("full.exr", doublings[4].in, (uint32_t[]){0, 0, 29999, 29999});
    write_exr("depth.exr", CHANNELS({"Z", FLOAT, 1}));
    const outcome run = try_lutgrade("*.exr" TURN "-o out");
    assert_fails(run, 1, "cut.exr: it is a damaged EXR");
    assert_contains(run.err, "header is cut short");
    assert_contains(run.err, "131072 a side");
    assert_contains(run.err, "4000 million samples");
    assert_contains(run.err, "no R, G and B");
    ck_assert_str_eq(must("ls out"), "whole.exr");
}
END_TEST

START_TEST(a_build_without_openexr_says_so)
{
    write_exr("in.exr", RGB(1, 1, 1));
    assert_fails(try_lutgrade("in.exr" TURN "-o out.png"), 1, "built without OpenEXR");
}
END_TEST

void add_exr_tests(Suite *suite)
{
    TCase *tests = add_sequence_case(suite, "exr");
    if (!HAVE_OPENEXR) {
        tcase_add_test(tests, a_build_without_openexr_says_so);
        return;
    }
    tcase_add_test(tests, a_stop_doubles_the_color_and_keeps_all_else);
    tcase_add_test(tests, color_is_divided_by_alpha_for_the_look);
    tcase_add_test(tests, tiles_parts_and_compression_are_kept);
    tcase_add_test(tests, the_chromaticities_follow_the_space);
    tcase_add_test(tests, another_format_gets_what_a_viewer_shows);
    tcase_add_test(tests, linear_light_gets_a_curve_and_loses_it);
    tcase_add_test(tests, stripping_takes_attributes);
    tcase_add_test(tests, damage_and_excess_are_refused);
}
