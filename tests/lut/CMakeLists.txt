add_suite(lut TARGETS c SOURCES main.c cube.c formats.c looks.c tables.c)
