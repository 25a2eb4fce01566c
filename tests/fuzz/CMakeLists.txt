# One libFuzzer program for each file here. Needs clang, and LUTGRADE_SANITIZE to include
# fuzzer-no-link; tests/fuzz/run.sh sets that up.
if(NOT LUTGRADE_SANITIZE MATCHES "fuzzer-no-link")
    return()
endif()

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(fuzz-${name} ${source})
    target_compile_options(fuzz-${name} PRIVATE -Wno-missing-prototypes)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE lutgrade_app)
    add_dependencies(fuzzers fuzz-${name})
endforeach()
