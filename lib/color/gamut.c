#include "color/gamut.h"

#include <math.h>

#define D65 0.3127, 0.3290
#define ILLUMINANT_C 0.310, 0.316
#define ACES_WHITE 0.32168, 0.33767

const lg_gamut lg_gamut_bt709 = {{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}, {D65}};
const lg_gamut lg_gamut_bt2020 = {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}, {D65}};
const lg_gamut lg_gamut_display_p3 = {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, {D65}};
const lg_gamut lg_gamut_adobe_rgb = {{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, {D65}};
const lg_gamut lg_gamut_prophoto = {{{0.7347, 0.2653}, {0.1596, 0.8404}, {0.0366, 0.0001}},
                                    {0.3457, 0.3585}};

const lg_gamut lg_gamut_ap0 = {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}}, {ACES_WHITE}};
const lg_gamut lg_gamut_ap1 = {{{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}}, {ACES_WHITE}};

const lg_gamut lg_gamut_sgamut3 = {{{0.730, 0.280}, {0.140, 0.855}, {0.100, -0.050}}, {D65}};
const lg_gamut lg_gamut_sgamut3_cine = {{{0.766, 0.275}, {0.225, 0.800}, {0.089, -0.087}}, {D65}};
const lg_gamut lg_gamut_vgamut = {{{0.730, 0.280}, {0.165, 0.840}, {0.100, -0.030}}, {D65}};
const lg_gamut lg_gamut_cinema = {{{0.740, 0.270}, {0.170, 1.140}, {0.080, -0.100}}, {D65}};
const lg_gamut lg_gamut_arri3 = {{{0.684, 0.313}, {0.221, 0.848}, {0.0861, -0.102}}, {D65}};
const lg_gamut lg_gamut_arri4 = {{{0.7347, 0.2653}, {0.1424, 0.8576}, {0.0991, -0.0308}}, {D65}};
const lg_gamut lg_gamut_red = {{{0.780308, 0.304253}, {0.121595, 1.493994}, {0.095612, -0.084589}},
                               {D65}};
const lg_gamut lg_gamut_blackmagic = {
    {{0.7177215, 0.3171181}, {0.2280410, 0.8615690}, {0.1005841, -0.0820452}},
    {0.3127170, 0.3290312}};
const lg_gamut lg_gamut_davinci = {{{0.8000, 0.3130}, {0.1682, 0.9877}, {0.0790, -0.1155}}, {D65}};
const lg_gamut lg_gamut_apple = {{{0.725, 0.301}, {0.221, 0.814}, {0.068, -0.076}}, {D65}};
const lg_gamut lg_gamut_dgamut = {{{0.71, 0.31}, {0.21, 0.88}, {0.09, -0.08}}, {D65}};

static const lg_gamut bt470m = {{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}}, {ILLUMINANT_C}};
static const lg_gamut bt601_625 = {{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}, {D65}};
static const lg_gamut bt601_525 = {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}, {D65}};
static const lg_gamut film = {{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}}, {ILLUMINANT_C}};
static const lg_gamut xyz = {{{1, 0}, {0, 1}, {0, 0}}, {1 / 3., 1 / 3.}};
static const lg_gamut dci_p3 = {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, {0.314, 0.351}};
static const lg_gamut ebu3213 = {{{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}, {D65}};

enum {
    CICP_COUNT = 23
};

static const lg_gamut *const by_cicp[CICP_COUNT] = {
    [1] = &lg_gamut_bt709,  [4] = &bt470m,
    [5] = &bt601_625,       [6] = &bt601_525,
    [7] = &bt601_525,       [8] = &film,
    [9] = &lg_gamut_bt2020, [10] = &xyz,
    [11] = &dci_p3,         [12] = &lg_gamut_display_p3,
    [22] = &ebu3213};

/* From XYZ. */
static const lg_mat3 cones[] = {
    [LG_ADAPT_BRADFORD] = {{{0.8951, 0.2664, -0.1614},
                            {-0.7502, 1.7135, 0.0367},
                            {0.0389, -0.0685, 1.0296}}},
    [LG_ADAPT_CAT02] = {
        {{0.7328, 0.4296, -0.1624}, {-0.7036, 1.6975, 0.0061}, {0.0030, 0.0136, 0.9834}}}};

static const lg_vec3 ones = {{1, 1, 1}};

lg_gamut lg_gamut_of(const lg_color_space *space)
{
    lg_gamut gamut = {.white = {space->white[0], space->white[1]}};
    for (int i = 0; i < 6; i++)
        gamut.primaries[i / 2][i % 2] = space->primaries[i / 2][i % 2];
    return gamut;
}

const lg_gamut *lg_gamut_from_cicp(int code)
{
    return code >= 0 && code < CICP_COUNT ? by_cicp[code] : NULL;
}

int lg_gamut_cicp(const lg_gamut *gamut)
{
    for (int code = 0; code < CICP_COUNT; code++)
        if (by_cicp[code] && lg_gamuts_match(gamut, by_cicp[code]))
            return code;
    return 2;
}

lg_mat3 lg_gamut_to_xyz(const lg_gamut *gamut)
{
    lg_mat3 primaries;
    for (int c = 0; c < 3; c++) {
        primaries.at[0][c] = gamut->primaries[c][0];
        primaries.at[1][c] = gamut->primaries[c][1];
        primaries.at[2][c] = 1 - gamut->primaries[c][0] - gamut->primaries[c][1];
    }
    const double x = gamut->white[0], y = gamut->white[1];
    const lg_vec3 white = {{x / y, 1, (1 - x - y) / y}};
    const lg_vec3 amounts = lg_mat3_apply(lg_mat3_inverse(primaries), white);
    return lg_mat3_then(lg_mat3_diagonal(amounts), primaries);
}

/* Goes through a cone space, scaling it so that white becomes the colour `white` of `to`. */
static lg_mat3 adapt(const lg_gamut *from, const lg_gamut *to, lg_vec3 white,
                     lg_adaptation adaptation)
{
    const lg_mat3 in = lg_mat3_then(lg_gamut_to_xyz(from), cones[adaptation]);
    const lg_mat3 out = lg_mat3_then(lg_gamut_to_xyz(to), cones[adaptation]);
    const lg_vec3 was = lg_mat3_apply(in, ones), wanted = lg_mat3_apply(out, white);
    lg_vec3 gains;
    for (int c = 0; c < 3; c++)
        gains.at[c] = wanted.at[c] / was.at[c];
    return lg_mat3_then(lg_mat3_then(in, lg_mat3_diagonal(gains)), lg_mat3_inverse(out));
}

lg_mat3 lg_gamut_matrix(const lg_gamut *from, const lg_gamut *to, lg_adaptation adaptation)
{
    return adapt(from, to, ones, adaptation);
}

lg_mat3 lg_gamut_move_white(const lg_gamut *gamut, lg_vec3 white)
{
    return adapt(gamut, gamut, white, LG_ADAPT_BRADFORD);
}

bool lg_gamuts_match(const lg_gamut *a, const lg_gamut *b)
{
    return lg_mat3_is_identity(lg_gamut_matrix(a, b, LG_ADAPT_BRADFORD), 0.004);
}

/* In BT.709, the primaries of BT.601 reach -0.06, and Display P3's green -0.22. */
bool lg_gamut_is_wide(const lg_gamut *gamut)
{
    const lg_mat3 m = lg_gamut_matrix(gamut, &lg_gamut_bt709, LG_ADAPT_BRADFORD);
    double lowest = 0;
    for (int i = 0; i < 9; i++)
        lowest = fmin(lowest, m.at[i / 3][i % 3]);
    return lowest < -0.1;
}
