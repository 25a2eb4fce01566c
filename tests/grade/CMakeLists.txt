add_suite(grade TARGETS c avx2 avx512 neon cuda
          SOURCES main.c accuracy.c colors.c contract.c formulas.c ramps.c shortcuts.c windows.c)
# ramps.c and shortcuts.c look inside plans.
target_include_directories(test-grade PRIVATE ../../lib ../../kernels)
