#include "color/convert.h"

#include <math.h>

#include "color/stage.h"
#include "color/transfer.h"

/* Tone mapping rolls off light above this share of the lesser display's peak. */
#define TONE_MAP_KNEE 0.5f

/* Between the two spaces' linear light, in multiples of SDR white on the far side. Scenes meet in
 * ACES, each by its own adaptation, as in OpenColorIO. */
static lg_mat3 matrix_between(const lg_color_space *from, const lg_color_space *to)
{
    const lg_gamut a = lg_gamut_of(from), b = lg_gamut_of(to);
    if (from->kind == LG_COLOR_SCENE && to->kind == LG_COLOR_SCENE)
        return lg_mat3_then(lg_gamut_matrix(&a, &lg_gamut_ap0, lg_transfer_adaptation(from)),
                            lg_gamut_matrix(&lg_gamut_ap0, &b, lg_transfer_adaptation(to)));
    return lg_mat3_scaled(lg_gamut_matrix(&a, &b, LG_ADAPT_BRADFORD), lg_light_unit(from));
}

static void add_encoding(lg_chain *chain, const lg_color_space *space)
{
    const lg_chain encoding = lg_encoding(space);
    lg_chain_append(chain, &encoding);
}

static lg_chain keep_colors(const lg_color_space *from, const lg_color_space *to)
{
    lg_chain chain = lg_decoding(from);
    lg_chain_add_matrix(&chain, lg_mat3_scaled(matrix_between(from, to), 1 / lg_light_unit(to)));
    add_encoding(&chain, to);
    return chain;
}

/* Gives linear light in the primaries of `to`, times `gain`. */
static lg_chain light_to_fit(const lg_color_space *from, const lg_color_space *to, double gain)
{
    lg_chain chain = lg_decoding(from);
    lg_chain_add_matrix(&chain, lg_mat3_scaled(matrix_between(from, to), gain));
    return chain;
}

/* Grey stays at 18% of SDR white, or goes to 26 nits. A BT.1886 display gets the cameras' curve and
 * not its own, which adds the contrast that video has always had. */
static lg_chain render(const lg_color_space *scene, const lg_color_space *display)
{
    const double white = lg_peak_light(display);
    const double gain =
        display->kind == LG_COLOR_HDR ? LG_GREY_NITS / LG_SDR_WHITE_NITS / LG_GREY / white : 1;
    const float peak = (float)fmax(lg_peak_light(scene) * gain, 1);
    lg_chain chain = light_to_fit(scene, display, gain);
    lg_chain_add(
        &chain, (lg_stage){.type = LG_STAGE_RENDER, .tone = {(float)LG_RENDER_KNEE, .peak = peak}});
    lg_chain_add_gain(&chain, white / lg_light_unit(display));
    if (display->transfer == LG_TRANSFER_BT1886)
        lg_chain_add(&chain, lg_bt709_oetf());
    else
        add_encoding(&chain, display);
    return chain;
}

/* `white` is the most that `to` can show, in multiples of SDR white. */
static lg_chain tone_map(const lg_color_space *from, const lg_color_space *to, double white)
{
    const lg_gamut gamut = lg_gamut_of(to);
    const lg_mat3 to_xyz = lg_gamut_to_xyz(&gamut);
    lg_stage stage = {.type = LG_STAGE_TONE_MAP,
                      .tone = {TONE_MAP_KNEE, .peak = (float)fmax(lg_peak_light(from) / white, 1)}};
    for (int c = 0; c < 3; c++)
        stage.tone.weights[c] = (float)to_xyz.at[1][c];
    lg_chain chain = light_to_fit(from, to, 1 / white);
    lg_chain_add(&chain, stage);
    lg_chain_add_gain(&chain, white / lg_light_unit(to));
    add_encoding(&chain, to);
    return chain;
}

lg_chain lg_conversion(const lg_color_space *from, const lg_color_space *to)
{
    if (from->kind == LG_COLOR_SCENE && to->kind != LG_COLOR_SCENE)
        return render(from, to);
    if (from->kind != LG_COLOR_SCENE && to->kind == LG_COLOR_SCENE) {
        const lg_chain rendering = render(to, from);
        return lg_chain_inverse(&rendering);
    }
    if (from->kind == LG_COLOR_HDR && to->kind == LG_COLOR_SDR)
        return tone_map(from, to, 1);
    if (from->kind == LG_COLOR_HDR && to->transfer == LG_TRANSFER_HLG &&
        lg_peak_light(from) > lg_light_unit(to))
        return tone_map(from, to, lg_light_unit(to));
    return keep_colors(from, to);
}

void lg_round_trip(const lg_color_space *current, const lg_color_space *expected, lg_chain *there,
                   lg_chain *back)
{
    const lg_mat3 m = matrix_between(current, expected);
    lg_stage carry = {.type = LG_STAGE_CARRY};
    /* SDR white is allowed even if the content stops short of it, so that a look may brighten. */
    carry.carry.peak = (float)(fmax(lg_peak_light(current), 1) / lg_light_unit(current));
    for (int i = 0; i < 9; i++)
        carry.carry.matrix[i / 3][i % 3] = (float)m.at[i / 3][i % 3];
    *there = lg_decoding(current);
    lg_chain_add(there, carry);
    add_encoding(there, expected);
    *back = lg_chain_inverse(there);
}
