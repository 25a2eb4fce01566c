/* Samples a look on a grid, and measures what that costs. */
#include <math.h>
#include <stdlib.h>

#include <lutgrade/color.h>

#include "base/error.h"
#include "base/sized.h"
#include "resample/resample.h"

#define CLOSE_ENOUGH 3 /* codes of 255 */

enum {
    TEST_COLORS = 200000,
    TEST_GREYS = 1024
};

/* The grid on which a look is sampled and measured. */
typedef struct grid {
    lg_bake_options options;
    lg_plan_options how;
} grid;

static lg_status read_options(grid *g, const lg_bake_options *options, lg_error *error)
{
    LG_TRY(lg_sized_read(&g->options, sizeof g->options, options, "lg_bake_options", error));
    g->how = (lg_plan_options){sizeof g->how, .cpu_level = g->options.cpu_level,
                               .interpolation = g->options.interpolation};
    return LG_OK;
}

static lg_status refuse_model(const lg_look *look, lg_error *error)
{
    if (lg_look_has_model(look))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a model's colours depend on the picture; freeze it for one first");
    return LG_OK;
}

static lg_status convert(const grid *g, const char *from, const char *to, float *rgb, size_t count,
                         lg_error *error)
{
    lg_color_space a = {.struct_size = sizeof a}, b = a;
    LG_TRY(lg_color_space_from_name(from, &a, error));
    LG_TRY(lg_color_space_from_name(to, &b, error));
    lg_look *look;
    LG_TRY(lg_look_create(&look, error));
    lg_status status = lg_look_add_conversion(look, &a, &b, error);
    if (status == LG_OK)
        status = lg_look_evaluate(look, &g->how, rgb, count, error);
    lg_look_destroy(look);
    return status;
}

/* Replaces positions on the grid, from 0 to 1, by what the look makes of the colours there. */
static lg_status sample(const grid *g, const lg_look *look, float *rgb, size_t count,
                        lg_error *error)
{
    if (g->options.linear_input)
        LG_TRY(convert(g, "acescct", "acescg", rgb, count, error));
    return lg_look_evaluate(look, &g->how, rgb, count, error);
}

/* The shaper is ACEScct's curve. It spans ten stops above grey, and its toe is straight, which a
 * .cube's evenly spaced nodes can follow. `curve` has room for its nodes. */
static lg_status make_shaper(const grid *g, float *curve, lg_table *shaper, lg_error *error)
{
    float ends[2][3] = {{0, 0, 0}, {1, 1, 1}};
    LG_TRY(convert(g, "acescct", "acescg", *ends, 2, error));
    const float low = ends[0][1], high = ends[1][1];
    for (int i = 0; i < LG_MAX_1D_SIZE; i++)
        for (int c = 0; c < 3; c++)
            curve[3 * i + c] = low + (high - low) * ((float)i / (LG_MAX_1D_SIZE - 1));
    *shaper = (lg_table){sizeof *shaper,   1,
                         {LG_MAX_1D_SIZE}, curve,
                         {low, low, low},  .domain_max = {high, high, high}};
    return convert(g, "acescg", "acescct", curve, LG_MAX_1D_SIZE, error);
}

static lg_status bake_at(const grid *g, const lg_look *look, int size, lg_lut **lut,
                         lg_error *error)
{
    const bool shaped = g->options.linear_input;
    const size_t count = (size_t)size * size * size;
    float *nodes = malloc((count + (shaped ? LG_MAX_1D_SIZE : 0)) * sizeof(float[3]));
    if (!nodes)
        return lg_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0, rest = i; c < 3; c++, rest /= size)
            nodes[3 * i + c] = (float)(rest % size) / (float)(size - 1);
    const lg_table table = {sizeof table, 3, {size, size, size}, .values = nodes};
    lg_table shaper;
    lg_status status = sample(g, look, nodes, count, error);
    if (status == LG_OK && shaped)
        status = make_shaper(g, nodes + 3 * count, &shaper, error);
    if (status == LG_OK)
        status = lg_lut_create(shaped ? &shaper : NULL, &table, lut, error);
    free(nodes);
    return status;
}

/* A ramp of greys, then colours on no grid. */
static void fill_test_positions(float *rgb)
{
    /* Powers of the reciprocal of the root of x^4 = x + 1 step through a cube without clumping. */
    static const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    for (int i = 0; i < TEST_COLORS; i++) {
        for (int c = 0; c < 3; c++) {
            const double far = 0.5 + i * steps[c];
            rgb[3 * i + c] = i < TEST_GREYS ? (float)i / (TEST_GREYS - 1) : (float)(far - (int)far);
        }
    }
}

static lg_status compare(const grid *g, const lg_look *wanted, const lg_look *got,
                         lg_deviation *deviation, lg_error *error)
{
    float(*rgb)[3 * TEST_COLORS] = malloc(2 * sizeof *rgb);
    if (!rgb)
        return lg_fail_memory(error);
    lg_status status = LG_OK;
    for (int i = 0; status == LG_OK && i < 2; i++) {
        fill_test_positions(rgb[i]);
        status = sample(g, i ? got : wanted, rgb[i], TEST_COLORS, error);
    }
    lg_deviation d = {0, 0};
    for (int i = 0; status == LG_OK && i < 3 * TEST_COLORS; i++) {
        const double aim = rgb[0][i], gap = 255 * fabs(aim - rgb[1][i]) / fmax(fabs(aim), 1);
        d.worst = fmax(d.worst, gap);
        d.mean += gap / (3 * TEST_COLORS);
    }
    if (status == LG_OK)
        *deviation = d;
    free(rgb);
    return status;
}

static lg_status compare_lut(const grid *g, const lg_look *wanted, const lg_lut *lut,
                             lg_deviation *deviation, lg_error *error)
{
    lg_look *got;
    LG_TRY(lg_look_create(&got, error));
    lg_status status = lg_look_add_lut(got, lut, 1, error);
    if (status == LG_OK)
        status = compare(g, wanted, got, deviation, error);
    lg_look_destroy(got);
    return status;
}

static lg_status bake_finely(const grid *g, const lg_look *look, lg_lut **lut, lg_error *error)
{
    static const int usual[] = {17, 33, 65};
    for (int i = 0; i < 2; i++) {
        LG_TRY(bake_at(g, look, usual[i], lut, error));
        lg_deviation deviation;
        const lg_status status = compare_lut(g, look, *lut, &deviation, error);
        if (status == LG_OK && deviation.worst <= CLOSE_ENOUGH)
            return LG_OK;
        lg_lut_destroy(*lut);
        *lut = NULL;
        LG_TRY(status);
    }
    return bake_at(g, look, usual[2], lut, error);
}

lg_status lg_look_bake(const lg_look *look, const lg_bake_options *options, lg_lut **lut,
                       lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(look, error);
    grid g;
    LG_TRY(read_options(&g, options, error));
    LG_TRY(refuse_model(look, error));
    const int size = g.options.size;
    if (size == 0)
        return bake_finely(&g, look, lut, error);
    if (size < 2)
        return lg_fail(error, LG_ERROR_ARGUMENT, "a table needs at least 2 nodes a side");
    if (size > LG_MAX_3D_SIZE)
        return lg_fail(error, LG_ERROR_LIMIT, "a table has at most %d nodes a side",
                       LG_MAX_3D_SIZE);
    return bake_at(&g, look, size, lut, error);
}

lg_status lg_look_compare(const lg_look *wanted, const lg_look *got, const lg_bake_options *options,
                          lg_deviation *deviation, lg_error *error)
{
    LG_REQUIRE(wanted, error);
    LG_REQUIRE(got, error);
    LG_REQUIRE(deviation, error);
    grid g;
    LG_TRY(read_options(&g, options, error));
    LG_TRY(refuse_model(wanted, error));
    LG_TRY(refuse_model(got, error));
    return compare(&g, wanted, got, deviation, error);
}
