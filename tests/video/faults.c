#include "video/clips.h"

Suite *make_suite(void)
{
    Suite *suite = suite_create("faults");
    add_damage_tests(suite);
    add_safety_tests(suite);
    add_sweep_tests(suite);
    return suite;
}
