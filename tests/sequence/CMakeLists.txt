if(NOT LUTGRADE_APP)
    return()
endif()
add_suite(sequence TARGETS c cuda SOURCES main.c dpx.c exr.c frames.c)
target_link_libraries(test-sequence PRIVATE lutgrade_app)
target_compile_definitions(test-sequence PRIVATE
                           HAVE_OPENEXR=$<AND:$<BOOL:${LUTGRADE_OPENEXR}>,$<BOOL:${openexr_FOUND}>>)
