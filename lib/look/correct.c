/* The primary corrections as steps. */
#include <float.h>
#include <math.h>

#include "base/error.h"
#include "color/space.h"
#include "color/stage.h"
#include "color/transfer.h"
#include "look/formula.h"

static const double bt709_luma[3] = {0.2126, 0.7152, 0.0722};

static lg_status check_range(const char *what, float value, float low, float high, lg_error *error)
{
    if (!(value >= low && value <= high))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s must be from %g to %g, not %g", what, low,
                       high, value);
    return LG_OK;
}

lg_status lg_look_add_cdl(lg_look *look, const lg_cdl *cdl, int clamp, float strength,
                          lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(cdl, error);
    for (int c = 0; c < 3; c++) {
        if (!(cdl->slope[c] >= 0 && cdl->slope[c] <= FLT_MAX))
            return lg_fail(error, LG_ERROR_ARGUMENT, "a CDL's slope must be 0 or more, and finite");
        if (!isfinite(cdl->offset[c]))
            return lg_fail(error, LG_ERROR_ARGUMENT, "a CDL's offset must be finite");
        if (!(cdl->power[c] > 0 && cdl->power[c] <= FLT_MAX))
            return lg_fail(error, LG_ERROR_ARGUMENT, "a CDL's power must be above 0, and finite");
    }
    if (!(cdl->saturation >= 0 && cdl->saturation <= FLT_MAX))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a CDL's saturation must be 0 or more, and finite");
    const lg_stage stage = lg_cdl_stage_of(cdl, clamp);
    return lg_look_add_formulas(look, &stage, 1, strength, error);
}

static lg_status add_in_linear_light(lg_look *look, const lg_color_space *space, lg_mat3 m,
                                     float strength, lg_error *error)
{
    lg_chain chain = lg_decoding(space);
    const lg_chain encoding = lg_encoding(space);
    lg_chain_add_matrix(&chain, m);
    if (chain.count == encoding.count) /* the matrix was an identity */
        chain.count = 0;
    else
        lg_chain_append(&chain, &encoding);
    return lg_look_add_formulas(look, chain.stages, chain.count, strength, error);
}

lg_status lg_look_add_exposure(lg_look *look, const lg_color_space *current, float stops,
                               float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(current, error);
    lg_color_space space;
    LG_TRY(lg_color_space_read(current, &space, error));
    LG_TRY(check_range("an exposure", stops, -32, 32, error));
    const double gain = exp2((double)stops);
    return add_in_linear_light(look, &space, lg_mat3_diagonal((lg_vec3){{gain, gain, gain}}),
                               strength, error);
}

/* In linear BT.709, with a luminance of 1. A temperature of 100 is about a lamp of 4,000 K. */
static lg_vec3 shifted_white(double temperature, double tint)
{
    lg_vec3 white = {{exp2(0.006 * temperature), exp2(-0.005 * tint), exp2(-0.008 * temperature)}};
    const lg_mat3 to_xyz = lg_gamut_to_xyz(&lg_gamut_bt709);
    const double luminance = lg_mat3_apply(to_xyz, white).at[1];
    for (int c = 0; c < 3; c++)
        white.at[c] /= luminance;
    return white;
}

lg_status lg_look_add_white_balance(lg_look *look, const lg_color_space *current, float temperature,
                                    float tint, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(current, error);
    lg_color_space space;
    LG_TRY(lg_color_space_read(current, &space, error));
    LG_TRY(check_range("a temperature", temperature, -100, 100, error));
    LG_TRY(check_range("a tint", tint, -100, 100, error));
    const lg_gamut gamut = lg_gamut_of(&space);
    const lg_vec3 white = lg_mat3_apply(lg_gamut_matrix(&lg_gamut_bt709, &gamut, LG_ADAPT_BRADFORD),
                                        shifted_white(temperature, tint));
    return add_in_linear_light(look, &space, lg_gamut_move_white(&gamut, white), strength, error);
}

/* The signal of 18% grey, where a rendering puts it. */
static double grey_of(const lg_color_space *space)
{
    const double light = space->kind == LG_COLOR_HDR ? LG_GREY_NITS / LG_SDR_WHITE_NITS : LG_GREY;
    const lg_chain encoding = space->transfer == LG_TRANSFER_BT1886
                                  ? (lg_chain){1, {lg_bt709_oetf()}}
                                  : lg_encoding(space);
    return lg_chain_apply(&encoding, (float)(light / lg_light_unit(space)));
}

lg_status lg_look_add_contrast(lg_look *look, const lg_color_space *current, float contrast,
                               float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(current, error);
    lg_color_space space;
    LG_TRY(lg_color_space_read(current, &space, error));
    LG_TRY(check_range("a contrast", contrast, 0.01f, 100, error));
    const double grey = grey_of(&space), exponents[3] = {contrast, contrast, contrast};
    lg_chain chain = {0};
    if (space.transfer != LG_TRANSFER_LINEAR || contrast == 1) {
        lg_chain_add(&chain, lg_scale_stage(contrast, grey - contrast * grey));
    } else {
        lg_chain_add_gain(&chain, 1 / grey);
        lg_chain_add(&chain, lg_exponent_stage(LG_EXPONENT_BASIC_MIRROR, exponents, NULL));
        lg_chain_add_gain(&chain, grey);
    }
    return lg_look_add_formulas(look, chain.stages, chain.count, strength, error);
}

lg_status lg_look_add_saturation(lg_look *look, float saturation, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_TRY(check_range("a saturation", saturation, 0, 100, error));
    lg_mat3 m;
    for (int row = 0; row < 3; row++)
        for (int c = 0; c < 3; c++)
            m.at[row][c] = (1. - saturation) * bt709_luma[c] + (row == c ? saturation : 0);
    const lg_stage stage = lg_matrix_stage(m, (lg_vec3){{0}});
    return lg_look_add_formulas(look, &stage, 1, strength, error);
}
