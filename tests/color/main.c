#include <stdlib.h>

#include "color/cases.h"

static void write_identity(void)
{
    must("printf '%%s\\n' 'LUT_1D_SIZE 2' '0 0 0' '1 1 1' > same.cube");
}

TCase *add_color_case(Suite *suite, const char *name)
{
    TCase *tests = add_shell_case(suite, name);
    tcase_add_checked_fixture(tests, write_identity, NULL);
    return tests;
}

void make_grey_clip(int code, const char *output)
{
    must(FFMPEG "-f lavfi -i color=s=256x128:d=0.04,format=yuv422p10le,geq=%d:512:512 %s", code,
         output);
}

int luma_of(const char *clip)
{
    return (int)strtol(must(FFMPEG "-i %s -f rawvideo luma.raw; od -An -N2 -tu2 luma.raw", clip),
                       NULL, 10);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("color");
    add_camera_tests(suite);
    add_clip_tests(suite);
    add_correction_tests(suite);
    add_photo_tests(suite);
    return suite;
}
