file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lutgrade-bench ${sources})
target_link_libraries(lutgrade-bench PRIVATE test_support)

# A program of its own, because its peer is libavcodec.
if(LUTGRADE_APP)
    add_executable(lutgrade-bench-prores prores/main.c picture.c)
    target_link_libraries(lutgrade-bench-prores PRIVATE prores_support)
endif()
