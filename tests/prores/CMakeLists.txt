if(NOT LUTGRADE_APP)
    return()
endif()
pkg_check_modules(avcodec REQUIRED IMPORTED_TARGET libavcodec libavutil)

# The benchmark shares these.
add_library(prores_support STATIC frame.c ours.c peer.c)
target_link_libraries(prores_support PUBLIC prores test_support PRIVATE PkgConfig::avcodec)

add_suite(prores TARGETS c avx2 cuda SOURCES main.c damage.c devices.c reading.c writing.c)
target_link_libraries(test-prores PRIVATE prores_support)
