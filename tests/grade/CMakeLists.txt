add_suite(grade TARGETS c avx2 avx512 cuda SOURCES main.c accuracy.c colours.c contract.c windows.c)
