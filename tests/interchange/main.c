#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "interchange/cases.h"
#include "support/must.h"
#include "support/random.h"

lg_error error;
char warning[sizeof error.message];
lg_look_notes notes = {.struct_size = sizeof notes};

static void note_warning(void *opaque, const char *message)
{
    snprintf(opaque, sizeof warning, "%s", message);
}

const lg_read_options listening = {sizeof listening, note_warning, warning, 0};

lg_look *empty_look(void)
{
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    return look;
}

lg_color_space space(const char *name)
{
    lg_color_space found = {.struct_size = sizeof found};
    assert_ok(lg_color_space_from_name(name, &found, &error));
    return found;
}

/* Reads from an exact copy, so that the sanitizers see any step past the end. */
lg_status load(const char *name, const char *text, lg_look **look)
{
    const size_t size = strlen(text);
    char *copy = must_alloc(size + !size, 1);
    memcpy(copy, text, size); /* NOLINT(bugprone-not-null-terminated-result) */
    warning[0] = '\0';
    *look = empty_look();
    const lg_status status =
        lg_look_add_memory(*look, copy, size, name, &listening, 1, &notes, &error);
    free(copy);
    if (status != LG_OK) {
        lg_look_destroy(*look);
        *look = NULL;
    }
    return status;
}

void grade(const lg_look *look, float *rgb, int count) /* NOLINT(readability-non-const-parameter) */
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    const lg_image row = {count, 1, {rgb}, {0}};
    lg_plan *plan;
    assert_ok(lg_plan_create(look, &format, &format, NULL, &plan, &error));
    assert_ok(lg_plan_apply(plan, &row, &row, NULL, &error));
    lg_plan_destroy(plan);
}

double worst_error(const float *got, const float *want, int count)
{
    double worst = 0;
    for (int i = 0; i < 3 * count; i++) {
        const double off = fabs((double)got[i] - want[i]) / fmax(fabsf(want[i]), 0.1);
        worst = isnan(off) ? INFINITY : fmax(worst, off);
    }
    return worst;
}

void assert_maps(const lg_look *look, const float from[3], const float to[3])
{
    float rgb[3] = {from[0], from[1], from[2]};
    grade(look, rgb, 1);
    ck_assert_msg(worst_error(rgb, to, 1) <= 2e-4, "got %g %g %g, not %g %g %g", rgb[0], rgb[1],
                  rgb[2], to[0], to[1], to[2]);
}

float *random_colors(int count, double low, double high)
{
    rng r = rng_start(count);
    float *rgb = must_alloc(count, sizeof(float[3]));
    for (int i = 0; i < 3 * count; i++)
        rgb[i] = (float)rng_uniform(&r, low, high);
    return rgb;
}

int write_to_stream(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) != size;
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("interchange");
    add_cdl_tests(suite);
    add_clf_read_tests(suite);
    add_clf_write_tests(suite);
    add_invert_tests(suite);
    add_lut_tests(suite);
    return suite;
}
