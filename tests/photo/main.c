#include "photo/fixtures.h"

Suite *make_suite(void)
{
    Suite *suite = suite_create("photo");
    add_jpeg_tests(suite);
    add_format_tests(suite);
    add_space_tests(suite);
    add_embedded_tests(suite);
    if (test_target.device == LG_DEVICE_CPU) {
        add_metadata_tests(suite);
        add_exif_tests(suite);
        add_gain_map_tests(suite);
        add_strip_tests(suite);
        add_phone_tests(suite);
        add_live_photo_tests(suite);
        add_folder_tests(suite);
        add_disk_tests(suite);
        add_limit_tests(suite);
        add_parser_tests(suite);
    }
    return suite;
}
