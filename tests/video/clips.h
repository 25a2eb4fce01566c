/* Makes small clips with ffmpeg, and reads results back with it. */
#ifndef TESTS_VIDEO_CLIPS_H
#define TESTS_VIDEO_CLIPS_H

#include "support/shell.h"

/* Ten frames of 128x72 at 25 a second, and sound to go with them. */
#define PICTURE "-f lavfi -i testsrc2=s=128x72:d=0.4 "
#define SOUND "-f lavfi -i sine=440:d=0.4 "

/* turn.cube maps (r, g, b) to (g, b, r). Every test starts with it in its folder. */
#define GRADE " --lut turn.cube --preset ultrafast "

TCase *add_clip_case(Suite *suite, const char *name);

/* ffprobe's `entries`, as "a,b" with a space between sections. `options` go before the file. */
const char *probe(const char *file, const char *options, const char *entries);
void assert_same(const char *in, const char *out, const char *options, const char *entries);

/* The first frame of `out` is that of `in` through turn.cube, whatever their formats. */
void assert_turned(const char *in, const char *out);

int count_frames(const char *file);

/* Each frame of `out` comes `shift` seconds after the same frame of `in`, to the millisecond. */
void assert_same_times(const char *in, const char *out, int first_frame, double shift);

void add_picture_tests(Suite *suite);
void add_time_tests(Suite *suite);
void add_track_tests(Suite *suite);
void add_part_tests(Suite *suite);
void add_segment_tests(Suite *suite);
void add_playback_tests(Suite *suite);
void add_sweep_tests(Suite *suite);
void add_setting_tests(Suite *suite);
void add_decoder_tests(Suite *suite);
void add_delivery_tests(Suite *suite);
void add_nvenc_tests(Suite *suite);
void add_damage_tests(Suite *suite);
void add_safety_tests(Suite *suite);

#endif
