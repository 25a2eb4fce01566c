if(NOT LUTGRADE_APP)
    return()
endif()
pkg_check_modules(photo_codecs REQUIRED IMPORTED_TARGET libjpeg libtiff-4 lcms2 zlib)

set(parsers base/bytes.c photo/exif.c photo/ifd.c photo/metadata.c photo/segments_read.c
            photo/segments_write.c photo/codebook.c photo/skim.c photo/xmp.c
            batch/record.c base/error.c)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/app/)

add_suite(photo TARGETS c cuda
          SOURCES main.c fixtures.c jpeg.c formats.c metadata.c spaces.c folders.c parsers.c ${parsers})
target_include_directories(test-photo PRIVATE ${PROJECT_SOURCE_DIR}/app)
target_link_libraries(test-photo PRIVATE PkgConfig::photo_codecs)
target_compile_definitions(test-photo PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples")
