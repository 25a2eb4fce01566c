/* --report says what was delivered, and does no harm to a spreadsheet or to another file. */
#include <stdio.h>

#include "cli/cases.h"

/* Writes a grey PNG of one pixel. */
#define PHOTO                                                                                      \
    "echo "                                                                                        \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==" \
    " | base64 -d >"
#define HEADING \
    "\xef\xbb\xbfinput,output,status,frames,fps,width,height,timecode,reel,camera,look\r\n"

START_TEST(rows_describe_the_delivered_files)
{
    must("mkdir card; echo >card/notes.txt;" FFMPEG
         "-f lavfi -i testsrc2=s=128x96:r=50:d=0.4 -c:v mpeg4 -timecode 01:00:00:00 "
         "-metadata:s:v reel_name=-2+3 -metadata make=Acme -metadata model=One card/a.mov "
         "-frames:v 1 -s 64x48 card/b.png; head -c 60 card/b.png >card/c.png");
    for (int run = 0; run < 2; run++) {
        const char *status = run ? "up_to_date" : "graded",
                   *look = "saturation 0 at 50%, exposure 1";
        assert_fails(try_lutgrade("card --saturation 0 --strength 0.5 --exposure 1 --scale 50%% "
                                  "--rate 25 --start 0.2 --format mkv --report out/day.csv -o out"),
                     1, "c.png");
        char expected[600];
        snprintf(expected, sizeof expected,
                 HEADING "\"card/a.mov\",\"out/a.mkv\",\"%s\",5,25,64,48,\"01:00:00:05\","
                         "\"'-2+3\",\"Acme One\",\"%s\"\r\n"
                         "\"card/b.png\",\"out/b.png\",\"%s\",1,,32,24,\"\",\"\",\"\",\"%s\"\r\n"
                         "\"card/c.png\",\"out/c.png\",\"failed\",,,,,\"\",\"\",\"\",\"%s\"\r",
                 status, look, status, look, look);
        ck_assert_str_eq(must("cat out/day.csv"), expected);
    }
}
END_TEST

START_TEST(names_stay_text_and_paths)
{
    must(PHOTO "'=1,\"2\".png'");
    lutgrade("'=1,\"2\".png' --saturation 0 --report day.csv -o ' @\xff.png'");
    ck_assert_str_eq(must("cat day.csv"),
                     HEADING "\"./=1,\"\"2\"\".png\",\"./ @\xef\xbf\xbd.png\",\"graded\",1,,1,1,"
                             "\"\",\"\",\"\",\"saturation 0\"\r");
}
END_TEST

START_TEST(only_a_report_is_replaced_unasked)
{
#define RUN "card --saturation 0 -o out --report "
    must("mkdir card;" PHOTO "card/a.png; cp card/a.png kept; ln -s card/a.png link.csv;"
         "echo scene,take >log.csv; printf 'LUT_1D_SIZE 2\\n0 0 0\\n1 1 1\\n' >lut.csv");
    assert_fails(try_lutgrade(RUN "log.csv"), 1, "add --overwrite");
    assert_fails(try_lutgrade(RUN "link.csv --overwrite"), 1, "not a CSV file");
    assert_fails(try_lutgrade(RUN "lut.csv --lut lut.csv --overwrite"), 1, "never replaced");
    assert_fails(try_lutgrade(RUN "day.csv --shard 1/2"), 2, "--shard");
    must("cmp card/a.png kept; grep -q take log.csv; test ! -e out");
}
END_TEST

void add_report_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "report");
    tcase_add_test(tests, rows_describe_the_delivered_files);
    tcase_add_test(tests, names_stay_text_and_paths);
    tcase_add_test(tests, only_a_report_is_replaced_unasked);
}
