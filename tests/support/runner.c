#include "support/runner.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_SKIPPED = 77
};

target test_target;

TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 300);
    suite_add_tcase(suite, tests);
    return tests;
}

int main(int argc, char **argv)
{
    lg_error why;
    if (!target_open(&test_target, argc > 1 ? argv[1] : "c", &why)) {
        printf("skipped: %s\n", why.message);
        return EXIT_SKIPPED;
    }
    SRunner *runner = srunner_create(make_suite());
    /* A CUDA context does not survive a fork, and a new one for each test takes minutes. */
    if (test_target.device == LG_DEVICE_CUDA)
        srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
