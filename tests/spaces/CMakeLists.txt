add_suite(spaces TARGETS c avx2 avx512 neon cuda
          SOURCES main.c names.c conversions.c corrections.c within.c stages.c)
# stages.c makes stages that only files can ask for.
target_include_directories(test-spaces PRIVATE ../../lib ../../kernels)
