#include "color/transfer.h"

#include <math.h>

#include "color/stage.h"

/* The top of ACEScct's signal. It is also the peak of scenes in linear light, which have none. */
#define ACES_PEAK 222.8609

typedef struct transfer {
    lg_color_kind kind;
    bool full_range;
    lg_adaptation adaptation;
    /* Most cameras: the maker's curve, from light to signal. */
    lg_log_params log;
    double mirrored_about; /* Canon: the signal of black, to which `log` is added */
} transfer;

#define CAMERA_LOG(base, log_slope, log_offset, lin_slope, lin_offset, lin_break, linear_slope) \
    .log = {base, log_slope, log_offset, lin_slope, lin_offset, true, lin_break, linear_slope}

#define LOGC4_SLOPE (928 / 1023. / 14)
#define GOPRO_SLOPE (599 / 3.4822022531845) /* the camera meters 1.8 stops under its clipping */

static const transfer transfers[] = {
    [LG_TRANSFER_PARAMETRIC] = {.kind = LG_COLOR_SDR},
    [LG_TRANSFER_SRGB] = {.kind = LG_COLOR_SDR},
    [LG_TRANSFER_BT1886] = {.kind = LG_COLOR_SDR},
    [LG_TRANSFER_PQ] = {.kind = LG_COLOR_HDR},
    [LG_TRANSFER_HLG] = {.kind = LG_COLOR_HDR},
    [LG_TRANSFER_SLOG2] = {LG_COLOR_SCENE, true, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 0.432699 * 876 / 1023, (0.646596 * 876 + 64) / 1023,
                                      155 / (0.9 * 219), 0.037584, 0, 0)},
    [LG_TRANSFER_SLOG3] = {LG_COLOR_SCENE, true, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 261.5 / 1023, 420 / 1023., 1 / 0.19, 0.01 / 0.19, 0.01125,
                                      (171.2102946929 - 95) / 0.01125 / 1023)},
    [LG_TRANSFER_VLOG] = {LG_COLOR_SCENE, true, LG_ADAPT_BRADFORD,
                          CAMERA_LOG(10, 0.241514, 0.598206, 1, 0.00873, 0.01, 5.6)},
    /* Canon's formulas have 90% reflectance at 1. */
    [LG_TRANSFER_CLOG2] = {LG_COLOR_SCENE, true, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 0.24136077, 0, 87.099375 / 0.9, 1, 0, 0), 0.092864125},
    [LG_TRANSFER_CLOG3] = {LG_COLOR_SCENE, true, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 0.36726845, 0.12240537 - 0.12512219, 14.98325 / 0.9, 1,
                                      0.014 * 0.9, 1.9754798 / 0.9),
                           0.12512219},
    [LG_TRANSFER_LOGC3] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 0.247190, 0.385537, 5.555556, 0.052272, 0.010591,
                                      5.367655)},
    [LG_TRANSFER_LOGC4] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                           CAMERA_LOG(2, LOGC4_SLOPE, 95 / 1023. - 6 * LOGC4_SLOPE,
                                      (0x1p18 - 16) / 117.45, 64, -0.0180569961199, 0)},
    [LG_TRANSFER_APPLE_LOG] = {LG_COLOR_SCENE, false, .adaptation = LG_ADAPT_BRADFORD},
    [LG_TRANSFER_LOG3G10] = {LG_COLOR_SCENE, false, LG_ADAPT_BRADFORD,
                             CAMERA_LOG(10, 0.224282, 0, 155.975327, 2.55975327, -0.01, 15.1927)},
    [LG_TRANSFER_BMD_GEN5] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                              CAMERA_LOG(2.718281828459045, 0.08692876065491224, 0.5300133392291939,
                                         1, 0.005494072432257808, 0.005, 0)},
    [LG_TRANSFER_DAVINCI_INTERMEDIATE] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                                          CAMERA_LOG(2, 0.07329248, 7 * 0.07329248, 1, 0.0075,
                                                     0.00262409, 10.44426855)},
    /* The pieces of DJI's curve and of F-Log do not quite meet as published. So D-Log breaks where
     * they cross, and F-Log's line runs from the published black to the logarithm. */
    [LG_TRANSFER_DLOG] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                          CAMERA_LOG(10, 0.256663, 0.584555, 0.9892, 0.0108, 0.00758078675, 6.025)},
    [LG_TRANSFER_FLOG] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                          CAMERA_LOG(10, 0.344676, 0.790453, 0.555556, 0.009468, 0.00089,
                                     (0.100537775 - 0.092864) / 0.00089)},
    [LG_TRANSFER_FLOG2] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                           CAMERA_LOG(10, 0.245281, 0.384316, 5.555556, 0.064829, 0.000889,
                                      8.799461)},
    [LG_TRANSFER_NLOG] = {LG_COLOR_SCENE, false, .adaptation = LG_ADAPT_CAT02},
    [LG_TRANSFER_GP_LOG2] = {LG_COLOR_SCENE, false, LG_ADAPT_CAT02,
                             CAMERA_LOG(600, 1, 0, GOPRO_SLOPE, 1, 0, 0)},
    [LG_TRANSFER_ACESCCT] = {LG_COLOR_SCENE, false, LG_ADAPT_BRADFORD,
                             CAMERA_LOG(2, 1 / 17.52, 9.72 / 17.52, 1, 0, 0.0078125, 0)},
    [LG_TRANSFER_ACESCC] = {.kind = LG_COLOR_SCENE},
};

bool lg_transfer_suits(lg_transfer which, lg_color_kind kind)
{
    if (kind < LG_COLOR_SDR || kind > LG_COLOR_SCENE)
        return false;
    return which == LG_TRANSFER_LINEAR ||
           ((size_t)which < sizeof transfers / sizeof *transfers && transfers[which].kind == kind);
}

bool lg_transfer_is_full_range(const lg_color_space *space)
{
    return transfers[space->transfer].full_range;
}

lg_adaptation lg_transfer_adaptation(const lg_color_space *space)
{
    return transfers[space->transfer].adaptation;
}

static lg_stage exponent_stage(lg_exponent_style style, double exponent, double offset)
{
    return lg_exponent_stage(style, (double[]){exponent, exponent, exponent},
                             (double[]){offset, offset, offset});
}

/* Negative values are mirrored, unless the curve does not pass through 0. */
static lg_stage parametric_stage(const float curve[7])
{
    const float g = curve[0], a = curve[1], b = curve[2], c = curve[3], d = curve[4], e = curve[5],
                f = curve[6];
    const bool toe = d > 0;
    const lg_curve_channel channel = {a, b, 1, e, toe ? d : -INFINITY, toe ? c : 0, toe ? f : 0, g};
    return lg_uniform_curve_stage(LG_CURVE_POWER, channel, toe ? f == 0 : b == 0 && e == 0);
}

static lg_stage fixed_decoding(lg_fixed_curve curve)
{
    return (lg_stage){.type = LG_STAGE_TRANSFER, .transfer = {curve, .encode = false}};
}

static lg_stage hlg_ootf(const lg_color_space *space)
{
    const lg_gamut gamut = lg_gamut_of(space);
    const lg_mat3 to_xyz = lg_gamut_to_xyz(&gamut);
    lg_stage stage = {.type = LG_STAGE_OOTF, .ootf = {.exponent = 0.2f}};
    for (int c = 0; c < 3; c++)
        stage.ootf.weights[c] = (float)fabs(to_xyz.at[1][c]);
    return stage;
}

static lg_chain camera_encoding(const transfer *camera)
{
    lg_chain chain = {1, {lg_log_stage((lg_log_params[]){camera->log, camera->log, camera->log})}};
    if (camera->mirrored_about != 0) {
        chain.stages[0].curve.mirror = true;
        lg_chain_add(&chain, lg_scale_stage(1, camera->mirrored_about));
    }
    return chain;
}

lg_chain lg_decoding(const lg_color_space *space)
{
    switch (space->transfer) {
    case LG_TRANSFER_LINEAR:
        return (lg_chain){0};
    case LG_TRANSFER_PARAMETRIC:
        return (lg_chain){1, {parametric_stage(space->curve)}};
    case LG_TRANSFER_SRGB:
        return (lg_chain){1, {exponent_stage(LG_EXPONENT_MONITOR_MIRROR, 2.4, 0.055)}};
    case LG_TRANSFER_BT1886:
        return (lg_chain){1, {exponent_stage(LG_EXPONENT_BASIC_MIRROR, 2.4, 0)}};
    case LG_TRANSFER_PQ:
        return (lg_chain){1, {fixed_decoding(LG_FIXED_PQ)}};
    case LG_TRANSFER_HLG:
        return (lg_chain){2, {fixed_decoding(LG_FIXED_HLG), hlg_ootf(space)}};
    case LG_TRANSFER_APPLE_LOG:
        return (lg_chain){1, {fixed_decoding(LG_FIXED_APPLE_LOG)}};
    case LG_TRANSFER_NLOG:
        return (lg_chain){1, {fixed_decoding(LG_FIXED_NLOG)}};
    case LG_TRANSFER_ACESCC:
        return (lg_chain){1, {fixed_decoding(LG_FIXED_ACESCC)}};
    default: {
        const lg_chain encoding = camera_encoding(&transfers[space->transfer]);
        return lg_chain_inverse(&encoding);
    }
    }
}

lg_chain lg_encoding(const lg_color_space *space)
{
    if (transfers[space->transfer].log.camera)
        return camera_encoding(&transfers[space->transfer]);
    const lg_chain decoding = lg_decoding(space);
    return lg_chain_inverse(&decoding);
}

double lg_light_unit(const lg_color_space *space)
{
    return space->transfer == LG_TRANSFER_PQ    ? 10000 / LG_SDR_WHITE_NITS
           : space->transfer == LG_TRANSFER_HLG ? LG_HLG_NITS / LG_SDR_WHITE_NITS
                                                : 1;
}

double lg_peak_light(const lg_color_space *space)
{
    if (space->kind == LG_COLOR_SDR)
        return 1;
    if (space->kind == LG_COLOR_HDR) {
        const double nits = space->peak_nits > 0 ? space->peak_nits : 1000;
        return (space->transfer == LG_TRANSFER_HLG ? fmin(nits, LG_HLG_NITS) : nits) /
               LG_SDR_WHITE_NITS;
    }
    const lg_chain decoding = lg_decoding(space);
    return decoding.count ? lg_chain_apply(&decoding, 1) : ACES_PEAK;
}

lg_stage lg_bt709_oetf(void)
{
    const lg_curve_channel channel = {.in_scale = 1,
                                      .out_scale = 1.099f,
                                      .out_offset = -0.099f,
                                      .toe_end = 0.018f,
                                      .toe_slope = 4.5f,
                                      .exponent = 0.45f};
    return lg_uniform_curve_stage(LG_CURVE_POWER, channel, false);
}
