if(NOT LUTGRADE_APP)
    return()
endif()
pkg_check_modules(photo_codecs REQUIRED IMPORTED_TARGET libjpeg libtiff-4 lcms2 zlib)

add_suite(photo TARGETS c cuda
          SOURCES main.c fixtures.c jpeg.c formats.c metadata.c spaces.c folders.c parsers.c
                  exif.c disks.c embedded.c limits.c gain_maps.c strip.c phones.c live.c)
target_link_libraries(test-photo PRIVATE lutgrade_app PkgConfig::photo_codecs)
target_compile_definitions(test-photo PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")

# The sanitizers must be loaded first.
if(NOT LUTGRADE_SANITIZE)
    add_library(faulty-disk MODULE faulty_disk.c)
    set_target_properties(faulty-disk PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(test-photo faulty-disk inject-faults)
    target_compile_definitions(test-photo PRIVATE CAN_INJECT_FAULTS)
endif()
