file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lutgrade-bench ${sources})
target_link_libraries(lutgrade-bench PRIVATE test_support)
