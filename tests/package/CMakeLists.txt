# Programs without a sanitizer cannot link a library that has one.
if(NOT LUTGRADE_INSTALL OR NOT TARGET lutgrade_manual OR NOT TARGET lutgrade_frei0r
   OR LUTGRADE_SANITIZE)
    return()
endif()
find_program(LUTGRADE_SHLIBDEPS dpkg-shlibdeps)
add_suite(package TARGETS c SOURCES main.c installed.c manual.c sources.c)
target_compile_definitions(test-package PRIVATE SOURCE="${PROJECT_SOURCE_DIR}"
                           LIBDIR="${CMAKE_INSTALL_LIBDIR}" DEBIAN=$<BOOL:${LUTGRADE_SHLIBDEPS}>)
