#include "frei0r/cases.h"

Suite *make_suite(void)
{
    Suite *suite = suite_create("frei0r");
    add_call_tests(suite);
    if (!SANITIZED) /* a sanitizer must be in the program, and the editors have none */
        add_editor_tests(suite);
    return suite;
}
