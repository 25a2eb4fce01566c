/* lutgrade as part of another project's build. */
#include "package/cases.h"

START_TEST(fetch_content_builds_the_library_and_nothing_else)
{
    /* From the files as they are, committed or not. */
    must("git init -q -b main origin && cd origin && (cd '%s' && cp -r CMakeLists.txt LICENSE app"
         " kernels lib luts packaging plugins prores samples tests \"$OLDPWD\") && git add . &&"
         " git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm sources",
         SOURCE);
    build_consumer("-DURL=\"file://$PWD/origin\" -DLUTGRADE_CUDA=OFF -DLUTGRADE_SIMD=OFF"
                   " -DCMAKE_C_FLAGS='-D_GNU_SOURCE -ffast-math' -DCMAKE_UNITY_BUILD=ON");
    assert_consumers_work("consumer");

    /* The parent's settings must not change what the library does. */
    assert_fails(sh("consumer/with-static absent.cube"), 1, "No such file");
    must("consumer/refuses-nan");

    ck_assert_str_eq(must("ls consumer/_deps/lutgrade-build | grep -iv make | xargs"),
                     "kernels lib");
    assert_lacks(must("cmake --install consumer --prefix prefix"), "Installing");
    ck_assert_str_eq(must("sed -nE '/^(CMAKE_BUILD_TYPE.*=.|CMAKE_INSTALL_LIBDIR|CPACK_|BUILD_)/p' "
                          "consumer/CMakeCache.txt"),
                     "");
}
END_TEST

void add_source_tests(Suite *suite)
{
    tcase_add_test(add_shell_case(suite, "sources"),
                   fetch_content_builds_the_library_and_nothing_else);
}
