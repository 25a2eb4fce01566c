/* The colour space of each input, of each step and of each output, as a user sees them. */
#ifndef TESTS_COLOR_CASES_H
#define TESTS_COLOR_CASES_H

#include "support/shell.h"

#define BT709 "-colorspace bt709 -color_primaries bt709 -color_trc bt709 "
#define PQ "-colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 "
#define HLG "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67 "

/* Every test starts with same.cube, an identity that states no space. */
TCase *add_color_case(Suite *suite, const char *name);

/* One grey frame whose 10-bit luma is `code`. `output` is ffmpeg's options, and the file's name. */
void make_grey_clip(int code, const char *output);

/* The luma of a clip's first sample, as stored. It must have 10 bits. */
int luma_of(const char *clip);

#define assert_near(value, aim, tolerance) ck_assert_int_le(abs((value) - (aim)), tolerance)

void add_camera_tests(Suite *suite);
void add_clip_tests(Suite *suite);
void add_correction_tests(Suite *suite);
void add_photo_tests(Suite *suite);

#endif
