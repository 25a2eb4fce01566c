#include "video/clips.h"

Suite *make_suite(void)
{
    Suite *suite = suite_create("video");
    add_picture_tests(suite);
    add_time_tests(suite);
    add_track_tests(suite);
    add_part_tests(suite);
    add_segment_tests(suite);
    add_playback_tests(suite);
    add_setting_tests(suite);
    add_decoder_tests(suite);
    add_delivery_tests(suite);
    add_nvenc_tests(suite);
    return suite;
}
