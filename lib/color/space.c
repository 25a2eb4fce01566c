/* Spaces by name and by H.273's code points, and back. */
#include "color/space.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "color/transfer.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct encoding {
    lg_color_kind kind;
    lg_transfer transfer;
    float curve[7];
} encoding;

typedef struct named_space {
    const char *name;
    const lg_gamut *gamut;
    encoding encoding;
} named_space;

#define SDR(which) .kind = LG_COLOR_SDR, .transfer = LG_TRANSFER_##which
#define HDR(which) .kind = LG_COLOR_HDR, .transfer = LG_TRANSFER_##which
#define SCENE(which) .kind = LG_COLOR_SCENE, .transfer = LG_TRANSFER_##which

static const named_space named[] = {
    {"bt709", &lg_gamut_bt709, {SDR(BT1886)}},
    {"srgb", &lg_gamut_bt709, {SDR(SRGB)}},
    {"display-p3", &lg_gamut_display_p3, {SDR(SRGB)}},
    {"adobe-rgb", &lg_gamut_adobe_rgb, {SDR(PARAMETRIC), {563 / 256.f, 1}}},
    {"prophoto", &lg_gamut_prophoto, {SDR(PARAMETRIC), {1.8f, 1, 0, 1 / 16.f, 1 / 32.f}}},
    {"pq", &lg_gamut_bt2020, {HDR(PQ)}},
    {"hlg", &lg_gamut_bt2020, {HDR(HLG)}},
    {"slog3", &lg_gamut_sgamut3_cine, {SCENE(SLOG3)}},
    {"slog3-sgamut3", &lg_gamut_sgamut3, {SCENE(SLOG3)}},
    {"slog2", &lg_gamut_sgamut3, {SCENE(SLOG2)}}, /* S-Gamut has the same primaries */
    {"vlog", &lg_gamut_vgamut, {SCENE(VLOG)}},
    {"clog2", &lg_gamut_cinema, {SCENE(CLOG2)}},
    {"clog3", &lg_gamut_cinema, {SCENE(CLOG3)}},
    {"logc3", &lg_gamut_arri3, {SCENE(LOGC3)}},
    {"logc4", &lg_gamut_arri4, {SCENE(LOGC4)}},
    {"apple-log", &lg_gamut_bt2020, {SCENE(APPLE_LOG)}},
    {"apple-log2", &lg_gamut_apple, {SCENE(APPLE_LOG)}},
    {"log3g10", &lg_gamut_red, {SCENE(LOG3G10)}},
    {"bmd-gen5", &lg_gamut_blackmagic, {SCENE(BMD_GEN5)}},
    {"davinci-intermediate", &lg_gamut_davinci, {SCENE(DAVINCI_INTERMEDIATE)}},
    {"dlog", &lg_gamut_dgamut, {SCENE(DLOG)}},
    {"flog", &lg_gamut_bt2020, {SCENE(FLOG)}},
    {"flog2", &lg_gamut_bt2020, {SCENE(FLOG2)}},
    {"nlog", &lg_gamut_bt2020, {SCENE(NLOG)}},
    {"gp-log2", &lg_gamut_bt2020, {SCENE(GP_LOG2)}},
    {"acescct", &lg_gamut_ap1, {SCENE(ACESCCT)}},
    {"acescc", &lg_gamut_ap1, {SCENE(ACESCC)}},
    {"acescg", &lg_gamut_ap1, {SCENE(LINEAR)}},
    {"aces2065-1", &lg_gamut_ap0, {SCENE(LINEAR)}},
    {"linear-709", &lg_gamut_bt709, {SCENE(LINEAR)}},
};

static const encoding by_cicp[] = {
    [1] = {SDR(BT1886)},
    [4] = {SDR(PARAMETRIC), {2.2f, 1}},
    [5] = {SDR(PARAMETRIC), {2.8f, 1}},
    [6] = {SDR(BT1886)},
    [7] = {SDR(BT1886)},
    [8] = {SCENE(LINEAR)},
    [11] = {SDR(BT1886)},
    [12] = {SDR(BT1886)},
    [13] = {SDR(SRGB)},
    [14] = {SDR(BT1886)},
    [15] = {SDR(BT1886)},
    [16] = {HDR(PQ)},
    [17] = {SDR(PARAMETRIC), {2.6f, 1.0340806f}}, /* ST 428-1 has white at 48 of its 52.37 nits */
    [18] = {HDR(HLG)},
};

static lg_color_space space_of(const lg_gamut *gamut, const encoding *e)
{
    lg_color_space space = {sizeof space, e->kind, e->transfer,
                            .white = {(float)gamut->white[0], (float)gamut->white[1]}};
    memcpy(space.curve, e->curve, sizeof space.curve);
    for (int i = 0; i < 6; i++)
        space.primaries[i / 2][i % 2] = (float)gamut->primaries[i / 2][i % 2];
    return space;
}

static lg_status give_space(lg_color_space *theirs, const lg_gamut *gamut, const encoding *e,
                            lg_error *error)
{
    const lg_color_space space = space_of(gamut, e);
    return lg_sized_write(theirs, &space, sizeof space, "lg_color_space", error);
}

const char *lg_color_space_builtin_name(int index)
{
    return index >= 0 && index < COUNT(named) ? named[index].name : NULL;
}

lg_status lg_color_space_from_name(const char *name, lg_color_space *space, lg_error *error)
{
    LG_REQUIRE(name, error);
    LG_REQUIRE(space, error);
    for (int i = 0; i < COUNT(named); i++)
        if (strcmp(name, named[i].name) == 0)
            return give_space(space, named[i].gamut, &named[i].encoding, error);
    return lg_fail(error, LG_ERROR_ARGUMENT, "there is no colour space named '%s'", name);
}

lg_status lg_color_space_from_cicp(int primaries, int transfer, lg_color_space *space,
                                   lg_error *error)
{
    LG_REQUIRE(space, error);
    const lg_gamut *gamut = lg_gamut_from_cicp(primaries);
    if (!gamut)
        return lg_fail(error, LG_ERROR_ARGUMENT, "H.273's code %d names no primaries", primaries);
    if (transfer < 0 || transfer >= COUNT(by_cicp) || !by_cicp[transfer].kind)
        return lg_fail(error, LG_ERROR_ARGUMENT, "H.273's code %d names no display's transfer",
                       transfer);
    return give_space(space, gamut, &by_cicp[transfer], error);
}

static bool curve_rises(const float curve[7])
{
    for (int i = 0; i < 7; i++)
        if (!(fabsf(curve[i]) <= 100))
            return false;
    return curve[0] >= 0.01f && curve[1] >= 0.01f && curve[3] >= 0;
}

lg_status lg_color_space_read(const lg_color_space *theirs, lg_color_space *space, lg_error *error)
{
    LG_TRY(lg_sized_read(space, sizeof *space, theirs, "lg_color_space", error));
    if (!lg_transfer_suits(space->transfer, space->kind))
        return lg_fail(error, LG_ERROR_ARGUMENT, "no colour space of kind %d has transfer %d",
                       (int)space->kind, (int)space->transfer);
    if (space->transfer == LG_TRANSFER_PARAMETRIC && !curve_rises(space->curve))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the colour space's curve does not rise, or is too steep");
    const lg_gamut gamut = lg_gamut_of(space);
    if (!(gamut.white[1] > 0) || !lg_gamuts_match(&gamut, &gamut))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the colour space's primaries and white make no gamut");
    if (!(space->peak_nits == 0 || (space->peak_nits >= 1 && space->peak_nits <= 10000)))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a colour space's peak must be from 1 to 10,000 nits");
    return LG_OK;
}

/* SDR curves are compared by their light, since profiles spell one curve in many ways. */
static bool transfers_match(const lg_color_space *a, const encoding *other)
{
    if (a->kind != LG_COLOR_SDR || other->kind != LG_COLOR_SDR)
        return a->kind == other->kind && a->transfer == other->transfer;
    const lg_color_space b = space_of(&lg_gamut_bt709, other);
    const lg_chain first = lg_decoding(a), second = lg_decoding(&b);
    for (int i = 0; i <= 16; i++) {
        const float signal = (float)i / 16;
        if (!(fabsf(lg_chain_apply(&first, signal) - lg_chain_apply(&second, signal)) < 0.001f))
            return false;
    }
    return true;
}

static const char *find_name(const lg_color_space *space, const lg_gamut *gamut)
{
    for (int i = 0; i < COUNT(named); i++)
        if (lg_gamuts_match(gamut, named[i].gamut) && transfers_match(space, &named[i].encoding))
            return named[i].name;
    return NULL;
}

static int find_transfer_code(const lg_color_space *space)
{
    const encoding linear = {SDR(LINEAR)};
    if (space->transfer == LG_TRANSFER_LINEAR || transfers_match(space, &linear))
        return 8;
    for (int code = 0; code < COUNT(by_cicp); code++)
        if (transfers_match(space, &by_cicp[code]))
            return code;
    return 2;
}

static const float *icc_curve(const lg_color_space *space)
{
    static const float none[7], linear[7] = {1, 1}, bt1886[7] = {2.4f, 1};
    static const float srgb[7] = {2.4f, 1 / 1.055f, 0.055f / 1.055f, 1 / 12.92f, 0.04045f};
    switch (space->transfer) {
    case LG_TRANSFER_LINEAR:
        return linear;
    case LG_TRANSFER_PARAMETRIC:
        return space->curve;
    case LG_TRANSFER_SRGB:
        return srgb;
    case LG_TRANSFER_BT1886:
        return bt1886;
    default:
        return none;
    }
}

lg_status lg_color_space_describe(const lg_color_space *space, lg_color_space_info *info,
                                  lg_error *error)
{
    LG_REQUIRE(space, error);
    LG_REQUIRE(info, error);
    lg_color_space s;
    LG_TRY(lg_color_space_read(space, &s, error));
    const lg_gamut gamut = lg_gamut_of(&s);
    lg_color_space_info found = {sizeof found,
                                 .name = find_name(&s, &gamut),
                                 .primaries = lg_gamut_cicp(&gamut),
                                 .transfer = find_transfer_code(&s),
                                 .wide_gamut = lg_gamut_is_wide(&gamut),
                                 .full_range = lg_transfer_is_full_range(&s)};
    memcpy(found.curve, icc_curve(&s), sizeof found.curve);
    return lg_sized_write(info, &found, sizeof found, "lg_color_space_info", error);
}
