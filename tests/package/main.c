/* lutgrade as others get it: installed, as a Debian package, or fetched into their build. */
#include <stdlib.h>

#include "package/cases.h"

void install(void)
{
    must("cmake --install \"$BUILD\" --prefix \"$PWD/elsewhere\" && mv elsewhere prefix");
}

void build_consumer(const char *options)
{
    must("cmake -S '%s/tests/package/consumer' -B consumer %s && cmake --build consumer -j 2",
         SOURCE, options);
}

void assert_consumers_work(const char *folder)
{
    char *wanted = strdup(must("sample-rgba"));
    ck_assert_str_eq(must("%s/with-shared", folder), wanted);
    ck_assert_str_eq(must("%s/with-static", folder), wanted);
    assert_contains(must("readelf -d %s/with-shared", folder), "[liblutgrade.so.0]");
    assert_lacks(must("readelf -d %s/with-static", folder), "liblutgrade");
    free(wanted);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("package");
    add_installed_tests(suite);
    add_manual_tests(suite);
    add_source_tests(suite);
    return suite;
}
