#include <stdlib.h>
#include <string.h>

#include "sequence/cases.h"

enum {
    HEADER_BYTES = 2064 /* with 16 of the user's */
};

typedef struct layout {
    bool big;
    int depth, packing, descriptor;
    const char *stored, *turned; /* one pixel, in hexadecimal */
} layout;

/* Red is the top code, green 1 and blue 2. Alpha is 3. */
static const layout layouts[] = {
    {true, 8, 0, 50, "ff010200", "0102ff00"},
    {true, 8, 0, 52, "030201ff", "03ff0201"},
    {true, 10, 1, 50, "ffc01008", "00402ffc"},
    {false, 10, 1, 50, "0810c0ff", "fc2f4000"},
    {true, 10, 2, 50, "3ff00402", "00100bff"},
    {true, 10, 0, 50, "002007ff", "3ff00801"},
    {true, 10, 1, 51, "ffc0100800c00000", "00402ffc00c00000"},
    {true, 12, 1, 50, "fff0001000200000", "00100020fff00000"},
    {false, 12, 2, 50, "ff0f010002000000", "01000200ff0f0000"},
    {true, 12, 0, 50, "02001fff00000000", "ff0020010000000f"},
    {false, 16, 0, 51, "ffff010002000300", "01000200ffff0300"},
    {true, 16, 0, 6, "12340000", "12340000"},
};

static void add_hex(buffer *to, const char *hex)
{
    for (; *hex; hex += 2)
        buffer_add_number(to, strtol((char[]){hex[0], hex[1], 0}, NULL, 16), 1, BIG);
}

/* Of one pixel by two, with every byte that lutgrade need not understand set to a letter. */
static void write_dpx(const char *path, const layout *l, const char *pixel, int at, uint32_t value)
{
    buffer file = {0};
    for (int i = 0; i < HEADER_BYTES; i++)
        buffer_add_number(&file, 'a' + i % 26, 1, BIG);
    add_hex(&file, pixel);
    add_hex(&file, pixel);
    const uint32_t fields[][3] = {{0, 4, 0x53445058},
                                  {4, 4, HEADER_BYTES},
                                  {16, 4, file.size},
                                  {768, 2, 0},
                                  {770, 2, 1},
                                  {772, 4, 1},
                                  {776, 4, 2},
                                  {780, 4, 0},
                                  {800, 1, l->descriptor},
                                  {803, 1, l->depth},
                                  {804, 2, l->packing},
                                  {806, 2, 0},
                                  {808, 4, HEADER_BYTES},
                                  {812, 4, 0},
                                  {816, 4, 0},
                                  {1628, 4, 1},
                                  {1632, 4, 1},
                                  {1920, 4, 0x10203012},
                                  {at, at ? 4 : 0, value}};
    for (int i = 0; i < COUNT(fields); i++)
        store_number(file.data + fields[i][0], fields[i][2], (int)fields[i][1], l->big);
    write_file(path, span_of(&file));
    buffer_free(&file);
}

START_TEST(each_layout_is_graded_and_nothing_else_changes)
{
    must("mkdir in wanted");
    for (int i = 0; i < COUNT(layouts); i++) {
        write_dpx(numbered("in/%d.dpx", i), &layouts[i], layouts[i].stored, 0, 0);
        write_dpx(numbered("wanted/%d.dpx", i), &layouts[i], layouts[i].turned, 0, 0);
    }
    assert_lacks(lutgrade("in" TURN "-o out"), "warning");
    must("diff -r -x '.*' wanted out >&2");
}
END_TEST

START_TEST(ffmpeg_reads_a_new_one_as_it_was_meant)
{
    must(FFMPEG
         "-f lavfi -i testsrc2=s=202x6,format=rgb48,crop=201:5,noise=alls=9 -frames:v 1 a.png");
    lutgrade("a.png --lut identity -o a.dpx");
    must(FFMPEG "-i a.png -i a.dpx -map 0 -f rawvideo png.raw -map 1 -f rawvideo dpx.raw;"
                "cmp png.raw dpx.raw");
}
END_TEST

static const struct {
    int at;
    uint32_t value;
    const char *message;
} faults[] = {
    {776, 3, "cut short"},
    {4, 1 << 20, "header is cut short"},
    {772, 131073, "131072 a side"},
    {776, 0, "no pixels"},
    {768, 2, "several image elements"},
    {800, 0x6400000a, "descriptor 100"},
    {800, 0x32000020, "32 bits"},
    {804, 0x00010001, "run-length"},
};

START_TEST(what_cannot_be_read_is_named)
{
    for (int i = 0; i < COUNT(faults); i++)
        write_dpx(numbered("%d.dpx", i), &layouts[2], layouts[2].stored, faults[i].at,
                  faults[i].value);
    ck_assert_int_eq(try_lutgrade("*.dpx" TURN "-o out 2>said").status, 1);
    for (int i = 0; i < COUNT(faults); i++)
        must("grep -q '%d.dpx: .*%s' said; test ! -e out/%d.dpx", i, faults[i].message, i);
}
END_TEST

START_TEST(stripping_all_leaves_no_text)
{
    write_dpx("in.dpx", &layouts[2], layouts[2].stored, 0, 0);
    lutgrade("in.dpx" TURN "--strip all -o out.dpx");
    must("! grep -q abcd out.dpx");
    const span file = read_file("out.dpx");
    ck_assert_uint_eq(span_number(file, 1920, 4, BIG), 0xffffffff);
    ck_assert_uint_eq(span_number(file, file.size - 4, 4, BIG), 0x00402ffc);
}
END_TEST

void add_dpx_tests(Suite *suite)
{
    TCase *tests = add_sequence_case(suite, "dpx");
    tcase_add_test(tests, each_layout_is_graded_and_nothing_else_changes);
    tcase_add_test(tests, ffmpeg_reads_a_new_one_as_it_was_meant);
    tcase_add_test(tests, what_cannot_be_read_is_named);
    tcase_add_test(tests, stripping_all_leaves_no_text);
}
