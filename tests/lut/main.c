#include "lut/cases.h"

#include <stdio.h>
#include <stdlib.h>

void evaluate(const lg_lut *lut, float rgb[3]) /* NOLINT(readability-non-const-parameter) */
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    const lg_image pixel = {1, 1, {rgb}, {0}};
    lg_look *look;
    lg_plan *plan;
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    assert_ok(lg_plan_create(look, &format, &format, NULL, &plan, &error));
    assert_ok(lg_plan_apply(plan, &pixel, &pixel, NULL, &error));
    lg_plan_destroy(plan);
    lg_look_destroy(look);
}

void assert_maps(const lg_lut *lut, const float from[3], const float to[3])
{
    float rgb[3] = {from[0], from[1], from[2]};
    evaluate(lut, rgb);
    for (int c = 0; c < 3; c++)
        ck_assert_float_eq_tol(rgb[c], to[c], 1e-5);
}

lg_error error;
char warning[sizeof error.message];

static void note_warning(void *opaque, const char *message)
{
    snprintf(opaque, sizeof warning, "%s", message);
}

/* Reads from an exact copy, so that the sanitizers see any step past the end. */
lg_status read_bytes(const char *name, const char *bytes, size_t size, lg_lut **lut)
{
    const lg_read_options options = {sizeof options, note_warning, warning, 0};
    char *copy = memcpy(must_alloc(size, 1), bytes, size);
    warning[0] = '\0';
    const lg_status status = lg_lut_read_memory(copy, size, name, &options, lut, &error);
    free(copy);
    return status;
}

void assert_reads(const char *name, const char *text, size_t size, const float from[3],
                  const float to[3])
{
    lg_lut *lut;
    assert_ok(read_bytes(name, text, size, &lut));
    assert_maps(lut, from, to);
    lg_lut_destroy(lut);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("lut");
    add_cube_tests(suite);
    add_format_tests(suite);
    add_look_tests(suite);
    add_table_tests(suite);
    return suite;
}
