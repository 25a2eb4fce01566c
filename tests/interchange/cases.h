#ifndef TESTS_INTERCHANGE_CASES_H
#define TESTS_INTERCHANGE_CASES_H

#include <lutgrade/cdl.h>

#include "support/runner.h"

void add_cdl_tests(Suite *suite);
void add_clf_read_tests(Suite *suite);
void add_clf_write_tests(Suite *suite);
void add_invert_tests(Suite *suite);
void add_lut_tests(Suite *suite);

/* The latest of each. The options put warnings in `warning`, which `load` empties first. */
extern lg_error error;
extern char warning[sizeof error.message];
extern const lg_read_options listening;
extern lg_look_notes notes;

/* Makes a look of one file. It is NULL after a failure. */
lg_status load(const char *name, const char *text, lg_look **look);

lg_look *empty_look(void);
lg_color_space space(const char *name);

void grade(const lg_look *look, float *rgb, int count);

/* The largest error as CLF measures it: a share of the value, or of 0.1 if that is more. */
double worst_error(const float *got, const float *want, int count);

/* Within 2e-4, by that measure. */
void assert_maps(const lg_look *look, const float from[3], const float to[3]);

/* The caller frees them. */
float *random_colors(int count, double low, double high);

/* An lg_write_function that takes a FILE. */
int write_to_stream(void *stream, const void *data, size_t size);

#define RGB(r, g, b) ((const float[]){(r), (g), (b)})

#define assert_contains(text, words) \
    ck_assert_msg(strstr((text), (words)), "\"%.1500s\" lacks \"%s\"", (text), (words))

#endif
