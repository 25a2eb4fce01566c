#include "video/clips.h"

#include <stdlib.h>

#include "support/files.h"

enum {
    PATCHES = 8,
    MOST_FRAMES = 512
};

TCase *add_clip_case(Suite *suite, const char *name)
{
    TCase *tests = add_shell_case(suite, name);
    tcase_add_checked_fixture(tests, write_turn_cube, NULL);
    return tests;
}

const char *probe(const char *file, const char *options, const char *entries)
{
    return must("rows=$(ffprobe -v error %s -show_entries %s -of csv=p=0 file:%s);"
                "printf '%%s\\n' \"$rows\" | sed 's/,*$//' | grep . | paste -sd' '",
                options, entries, file);
}

void assert_same(const char *in, const char *out, const char *options, const char *entries)
{
    char *before = strdup(probe(in, options, entries));
    ck_assert_str_ne(before, "");
    const char *after = probe(out, options, entries);
    ck_assert_str_eq(after, before);
    free(before);
}

static int read_numbers(const char *text, double *numbers, int most)
{
    int count = 0;
    for (char *end; count < most; text = end, count++) {
        numbers[count] = strtod(text, &end);
        if (end == text)
            break;
    }
    return count;
}

static void read_patches(const char *file, double rgb[3 * PATCHES])
{
    const char *text = must(
        FFMPEG "-i file:%s -map 0:V:0 -frames:v 1 -sws_flags area+accurate_rnd+full_chroma_int "
               "-vf scale,format=gbrp,scale=4:2 -pix_fmt rgb24 -f rawvideo - | od -An -v -tu1",
        file);
    ck_assert_int_eq(read_numbers(text, rgb, 3 * PATCHES), 3 * PATCHES);
}

void assert_turned(const char *in, const char *out)
{
    double before[3 * PATCHES] = {0}, after[3 * PATCHES] = {0};
    read_patches(in, before);
    read_patches(out, after);
    for (int i = 0; i < 3 * PATCHES; i++)
        ck_assert_double_eq_tol(after[i], before[i - i % 3 + (i + 1) % 3], 8);
}

static int read_times(const char *file, double times[MOST_FRAMES])
{
    return read_numbers(
        probe(file, "-select_streams V:0", "frame=best_effort_timestamp_time:frame_side_data="),
        times, MOST_FRAMES);
}

int count_frames(const char *file)
{
    return (int)strtol(probe(file, "-select_streams V:0 -count_frames", "stream=nb_read_frames"),
                       NULL, 10);
}

void assert_same_times(const char *in, const char *out, int first_frame, double shift)
{
    double before[MOST_FRAMES] = {0}, after[MOST_FRAMES] = {0};
    const int available = read_times(in, before), count = read_times(out, after);
    ck_assert_int_gt(count, 0);
    ck_assert_int_le(first_frame + count, available);
    if (first_frame == 0 && shift == 0)
        ck_assert_int_eq(count, available);
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(after[i], before[first_frame + i] + shift, 0.0011);
}
