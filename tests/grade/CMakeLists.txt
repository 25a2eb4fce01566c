add_suite(grade TARGETS c avx2 avx512 cuda
          SOURCES main.c accuracy.c colors.c contract.c formulas.c shortcuts.c windows.c)
# shortcuts.c looks inside plans.
target_include_directories(test-grade PRIVATE ../../lib ../../kernels)
