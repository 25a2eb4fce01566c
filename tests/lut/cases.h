#ifndef TESTS_LUT_CASES_H
#define TESTS_LUT_CASES_H

#include <lutgrade/lutgrade.h>

#include "support/runner.h"

void add_cube_tests(Suite *suite);
void add_format_tests(Suite *suite);
void add_look_tests(Suite *suite);
void add_table_tests(Suite *suite);

/* The latest of each from read_bytes. */
extern lg_error error;
extern char warning[sizeof error.message];

lg_status read_bytes(const char *name, const char *bytes, size_t size, lg_lut **lut);
void assert_reads(const char *name, const char *text, size_t size, const float from[3],
                  const float to[3]);

/* Grades one colour in place. */
void evaluate(const lg_lut *lut, float rgb[3]);

/* Within 1e-5. */
void assert_maps(const lg_lut *lut, const float from[3], const float to[3]);

#define RGB(r, g, b) ((const float[]){(r), (g), (b)})

#endif
