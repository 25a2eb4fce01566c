/* Camera recordings to Rec.709: decode to scene light, change the primaries, compress the gamut,
 * roll off the highlights, and apply the BT.709 curve. The curves and primaries are the makers'
 * published ones.
 *
 * lib/color/convert.c gives the same rendering as stages, in float. These tables are sampled in
 * double, and must keep every bit, because folder runs record a hash of a look's effect. */
#include <math.h>

#include "color/convert.h"
#include "color/gamut.h"
#include "looks.h"

enum {
    LARGEST_SIZE = 65
};

static double slog3(double x)
{
    const double code = 1023 * x, toe = 171.2102946929;
    return code >= toe ? 0.19 * pow(10, (code - 420) / 261.5) - 0.01
                       : (code - 95) * 0.01125 / (toe - 95);
}

static double vlog(double x)
{
    return x >= 0.181 ? pow(10, (x - 0.598206) / 0.241514) - 0.00873 : (x - 0.125) / 5.6;
}

/* Canon's formula has 90% reflectance at 1. */
static double clog3(double x)
{
    if (x < 0.097465473)
        return 0.9 * (1 - pow(10, (0.12783901 - x) / 0.36726845)) / 14.98325;
    if (x <= 0.15277891)
        return 0.9 * (x - 0.12512219) / 1.9754798;
    return 0.9 * (pow(10, (x - 0.12240537) / 0.36726845) - 1) / 14.98325;
}

static double logc3(double x)
{
    return x > 0.149658 ? (pow(10, (x - 0.385537) / 0.247190) - 0.052272) / 5.555556
                        : (x - 0.092809) / 5.367655;
}

static double apple_log(double x)
{
    return x >= 0.208555 ? exp2((x - 0.69336945) / 0.08550479) - 0.00964052
                         : sqrt(x / 47.28711236) - 0.05641088;
}

/* BT.2100's curve, scaled so that grey is at 38% as BT.2408 has it. */
static double hlg(double x)
{
    const double light =
        x <= 0.5 ? x * x / 3 : (exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return light * 0.18 / (0.38 * 0.38 / 3);
}

const lg_camera lg_slog3 = {slog3, &lg_gamut_sgamut3_cine};
const lg_camera lg_vlog = {vlog, &lg_gamut_vgamut};
const lg_camera lg_clog3 = {clog3, &lg_gamut_cinema};
const lg_camera lg_logc3 = {logc3, &lg_gamut_arri3};
const lg_camera lg_apple_log = {apple_log, &lg_gamut_bt2020};
const lg_camera lg_hlg = {hlg, &lg_gamut_bt2020};

/* How much of each primary makes the chromaticity `xy`: its barycentric coordinates. */
static void shares(const double primaries[3][2], const double xy[2], double share[3])
{
    for (int c = 0; c < 3; c++) {
        const double *own = primaries[c], *a = primaries[(c + 1) % 3], *b = primaries[(c + 2) % 3];
        share[c] = ((a[0] - xy[0]) * (b[1] - xy[1]) - (a[1] - xy[1]) * (b[0] - xy[0])) /
                   ((a[0] - own[0]) * (b[1] - own[1]) - (a[1] - own[1]) * (b[0] - own[0]));
    }
}

/* matrix[to][from], scaled on both sides so that white is (1, 1, 1). */
static void matrix_to_709(const lg_gamut *gamut, double matrix[3][3])
{
    double white_from[3], white_to[3], primary[3];
    shares(gamut->primaries, gamut->white, white_from);
    shares(lg_gamut_bt709.primaries, lg_gamut_bt709.white, white_to);
    for (int from = 0; from < 3; from++) {
        shares(lg_gamut_bt709.primaries, gamut->primaries[from], primary);
        for (int to = 0; to < 3; to++)
            matrix[to][from] = primary[to] * white_from[from] / white_to[to];
    }
}

/* Eases a channel that would fall below zero, keeping the strongest one and so the hue. */
static double bring_into_gamut(double light, double strongest)
{
    if (strongest <= 0)
        return 0;
    const double excess = (1 - light / strongest - LG_GAMUT_EDGE) / (1 - LG_GAMUT_EDGE);
    return excess <= 0 ? light : strongest * (1 - LG_GAMUT_EDGE) / (1 + excess + excess * excess);
}

/* Leaves the knee with a slope of 1, and reaches white at the camera's `peak`. */
static double roll_off(double light, double peak)
{
    const double over = (fmin(light, peak) - LG_RENDER_KNEE) / (1 - LG_RENDER_KNEE),
                 most = (peak - LG_RENDER_KNEE) / (1 - LG_RENDER_KNEE);
    return over <= 0 ? light
                     : LG_RENDER_KNEE + (1 - LG_RENDER_KNEE) * over / (1 + over * (1 - 1 / most));
}

static double encode_709(double light)
{
    return light < 0.018 ? 4.5 * light : 1.099 * pow(light, 0.45) - 0.099;
}

void lg_camera_sample(const lg_camera *camera, int size, float *values)
{
    double matrix[3][3], linear[LARGEST_SIZE] = {0};
    matrix_to_709(camera->gamut, matrix);
    for (int i = 0; i < size; i++)
        linear[i] = camera->to_linear(i / (size - 1.0));

    for (int i = 0; i < size * size * size; i++) {
        double light[3];
        for (int c = 0; c < 3; c++)
            light[c] = matrix[c][0] * linear[i % size] + matrix[c][1] * linear[i / size % size] +
                       matrix[c][2] * linear[i / size / size];
        const double strongest = fmax(light[0], fmax(light[1], light[2]));
        for (int c = 0; c < 3; c++)
            values[3 * i + c] = (float)encode_709(
                roll_off(bring_into_gamut(light[c], strongest), linear[size - 1]));
    }
}
