#include "run/cases.h"

Suite *make_suite(void)
{
    Suite *suite = suite_create("run");
    add_thread_tests(suite);
    add_lane_tests(suite);
    add_option_tests(suite);
    add_renderer_tests(suite);
    return suite;
}
