/* Tables from memory. */
#include <math.h>

#include "lut/cases.h"

static const float ramp[] = {0, 0, 0, 1, 1, 1}, falling[] = {0, 1, 0, 1, 0, 1},
                   hole[] = {0, 0, 0, 1, NAN, 1};
static const struct {
    lg_table table;
    lg_status status;
    const char *words;
} bad_tables[] = {
    {{.dimensions = 2, .size = {2}, .values = ramp}, LG_ERROR_ARGUMENT, "1 or 3"},
    {{.dimensions = 1, .size = {2}}, LG_ERROR_ARGUMENT, "no values"},
    {{.dimensions = 1, .size = {1}, .values = ramp}, LG_ERROR_ARGUMENT, "not 1"},
    {{.dimensions = 3, .size = {2, 2, 257}, .values = ramp}, LG_ERROR_LIMIT, "257"},
    {{.dimensions = 1, .size = {2}, .values = hole}, LG_ERROR_ARGUMENT, "value 1"},
    {{.dimensions = 1, .size = {2}, .values = ramp, .domain_min = {1}},
     LG_ERROR_ARGUMENT,
     "domain"},
    {{.dimensions = 1, .size = {2}, .values = ramp, .positions = falling},
     LG_ERROR_ARGUMENT,
     "fall"},
};

START_TEST(bad_tables_are_refused)
{
    lg_table table = bad_tables[_i].table;
    table.struct_size = sizeof table;
    lg_lut *lut;
    assert_refused(lg_lut_create(NULL, &table, &lut, &error), bad_tables[_i].status,
                   bad_tables[_i].words);
    ck_assert_ptr_null(lut);
}
END_TEST

START_TEST(positions_may_repeat)
{
    const lg_table table = {sizeof table,
                            1,
                            {3},
                            .values = (float[]){0, 0, 0, 0.5f, 1, 0.5f, 1, 1, 1},
                            .positions = (float[]){0, 0, -1, 0.2f, 2, 0, 1, 2, 1}};
    lg_lut *lut;
    assert_ok(lg_lut_create(NULL, &table, &lut, &error));
    assert_maps(lut, RGB(0.1f, 0.5f, -0.5f), RGB(0.25f, 0.25f, 0.25f));
    assert_maps(lut, RGB(0.6f, 2, -7), RGB(0.75f, 1, 0));
    lg_lut_destroy(lut);
}
END_TEST

void add_table_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "tables");
    tcase_add_loop_test(tests, bad_tables_are_refused, 0, COUNT(bad_tables));
    tcase_add_test(tests, positions_may_repeat);
}
