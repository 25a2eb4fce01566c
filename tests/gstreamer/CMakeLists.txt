# gst-launch-1.0 cannot load a plug-in that has a sanitizer.
if(NOT TARGET gstlutgrade OR NOT LUTGRADE_APP OR LUTGRADE_SANITIZE)
    return()
endif()
add_suite(gstreamer TARGETS c SOURCES main.c launch.c playing.c)
target_compile_definitions(test-gstreamer PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/samples"
                           PLUGINS="$<TARGET_FILE_DIR:gstlutgrade>")
target_link_libraries(test-gstreamer PRIVATE PkgConfig::gstreamer)
add_dependencies(test-gstreamer gstlutgrade)
