add_suite(lut TARGETS c SOURCES main.c cube.c tables.c)
