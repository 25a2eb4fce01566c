# One libFuzzer program for each file here. Needs clang, and LUTGRADE_SANITIZE to include
# fuzzer-no-link; tests/fuzz/run.sh sets that up.
if(NOT LUTGRADE_SANITIZE MATCHES "fuzzer-no-link")
    return()
endif()

# The command without its main function.
add_library(fuzzed_app STATIC $<FILTER:$<TARGET_OBJECTS:lutgrade_command>,EXCLUDE,/main.c.o$>)
set_target_properties(fuzzed_app PROPERTIES LINKER_LANGUAGE C)
target_include_directories(fuzzed_app PUBLIC $<TARGET_PROPERTY:lutgrade_command,INCLUDE_DIRECTORIES>)
target_link_libraries(fuzzed_app PUBLIC $<TARGET_PROPERTY:lutgrade_command,LINK_LIBRARIES>)

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(fuzz-${name} ${source})
    target_compile_options(fuzz-${name} PRIVATE -Wno-missing-prototypes)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE fuzzed_app)
    add_dependencies(fuzzers fuzz-${name})
endforeach()
