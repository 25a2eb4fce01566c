# The problems and their oracles serve both the tests and the benchmark.
file(GLOB problems CONFIGURE_DEPENDS problems/*.c)
add_library(ops_problems STATIC ${problems})
target_link_libraries(ops_problems PUBLIC test_support)
target_link_libraries(lutgrade-bench PRIVATE ops_problems)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_suite(ops TARGETS c avx2 avx512 neon cuda SOURCES ${sources})
target_link_libraries(test-ops PRIVATE ops_problems)
