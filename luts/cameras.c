/* Camera recordings to Rec.709: decode to scene light, change the primaries, compress the gamut,
 * roll off the highlights, and apply the BT.709 curve. The curves and primaries are the makers'
 * published ones. */
#include <math.h>

#include "looks.h"

#define KNEE 0.35       /* light above this is rolled off; a stop over grey is untouched */
#define GAMUT_EDGE 0.92 /* colours more saturated than this are compressed */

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

#define BT2020                          \
    {                                   \
        {0.708, 0.292}, {0.170, 0.797}, \
        {                               \
            0.131, 0.046                \
        }                               \
    }
const lg_camera lg_slog3 = {slog3, {{0.766, 0.275}, {0.225, 0.800}, {0.089, -0.087}}};
const lg_camera lg_vlog = {vlog, {{0.730, 0.280}, {0.165, 0.840}, {0.100, -0.030}}};
const lg_camera lg_clog3 = {clog3, {{0.740, 0.270}, {0.170, 1.140}, {0.080, -0.100}}};
const lg_camera lg_logc3 = {logc3, {{0.684, 0.313}, {0.221, 0.848}, {0.0861, -0.102}}};
const lg_camera lg_apple_log = {apple_log, BT2020};
const lg_camera lg_hlg = {hlg, BT2020};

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
static void matrix_to_709(const double primaries[3][2], double matrix[3][3])
{
    static const double bt709[3][2] = {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}},
                        d65[2] = {0.3127, 0.3290};
    double white_from[3], white_to[3], primary[3];
    shares(primaries, d65, white_from);
    shares(bt709, d65, white_to);
    for (int from = 0; from < 3; from++) {
        shares(bt709, primaries[from], primary);
        for (int to = 0; to < 3; to++)
            matrix[to][from] = primary[to] * white_from[from] / white_to[to];
    }
}

/* Eases a channel that would fall below zero, keeping the strongest one and so the hue. */
static double bring_into_gamut(double light, double strongest)
{
    if (strongest <= 0)
        return 0;
    const double excess = (1 - light / strongest - GAMUT_EDGE) / (1 - GAMUT_EDGE);
    return excess <= 0 ? light : strongest * (1 - GAMUT_EDGE) / (1 + excess + excess * excess);
}

/* Leaves the knee with a slope of 1, and reaches white at the camera's `peak`. */
static double roll_off(double light, double peak)
{
    const double over = (fmin(light, peak) - KNEE) / (1 - KNEE), most = (peak - KNEE) / (1 - KNEE);
    return over <= 0 ? light : KNEE + (1 - KNEE) * over / (1 + over * (1 - 1 / most));
}

static double encode_709(double light)
{
    return light < 0.018 ? 4.5 * light : 1.099 * pow(light, 0.45) - 0.099;
}

void lg_camera_sample(const lg_camera *camera, int size, float *values)
{
    double matrix[3][3], linear[LARGEST_SIZE] = {0};
    matrix_to_709(camera->primaries, matrix);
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
