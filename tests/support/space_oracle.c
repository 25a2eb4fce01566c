#include "support/space_oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOG2_10 3.321928094887362

static const double bt709[] = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
static const double apple[] = {0.725, 0.301, 0.221, 0.814, 0.068, -0.076, 0.3127, 0.329};
static const double bt2020[] = {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329};
static const double p3[] = {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329};
static const double adobe[] = {0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329};
static const double romm[] = {0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585};
static const double ap0[] = {0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767};
static const double ap1[] = {0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767};
static const double sony[] = {0.73, 0.28, 0.14, 0.855, 0.1, -0.05, 0.3127, 0.329};
static const double sony_cine[] = {0.766, 0.275, 0.225, 0.8, 0.089, -0.087, 0.3127, 0.329};
static const double panasonic[] = {0.73, 0.28, 0.165, 0.84, 0.1, -0.03, 0.3127, 0.329};
static const double canon[] = {0.74, 0.27, 0.17, 1.14, 0.08, -0.1, 0.3127, 0.329};
static const double awg3[] = {0.684, 0.313, 0.221, 0.848, 0.0861, -0.102, 0.3127, 0.329};
static const double awg4[] = {0.7347, 0.2653, 0.1424, 0.8576, 0.0991, -0.0308, 0.3127, 0.329};
static const double red[] = {0.780308, 0.304253,  0.121595, 1.493994,
                             0.095612, -0.084589, 0.3127,   0.329};
static const double bmd[] = {0.7177215, 0.3171181,  0.228041, 0.861569,
                             0.1005841, -0.0820452, 0.312717, 0.3290312};
static const double davinci[] = {0.8, 0.313, 0.1682, 0.9877, 0.079, -0.1155, 0.3127, 0.329};
static const double dji[] = {0.71, 0.31, 0.21, 0.88, 0.09, -0.08, 0.3127, 0.329};

#define SLOG3 1 / 0.19, 0.01 / 0.19, 261.5 / 1023, 420. / 1023, 0.01125, 6.62194371177582

const oracle_space oracle_spaces[] = {
    {"bt709", LG_COLOR_SDR, GAMMA, bt709, .log = {.a = 2.4}},
    {"srgb", LG_COLOR_SDR, SRGB_CURVE, .xy = bt709},
    {"display-p3", LG_COLOR_SDR, SRGB_CURVE, .xy = p3},
    {"adobe-rgb", LG_COLOR_SDR, GAMMA, adobe, .log = {.a = 2.19921875}},
    {"prophoto", LG_COLOR_SDR, ROMM_CURVE, .xy = romm},
    {"pq", LG_COLOR_HDR, PQ_CURVE, .xy = bt2020},
    {"hlg", LG_COLOR_HDR, HLG_CURVE, .xy = bt2020},
    {"slog3", LG_COLOR_SCENE, MAKER_LOG, sony_cine, true, .log = {SLOG3}},
    {"slog3-sgamut3", LG_COLOR_SCENE, MAKER_LOG, sony, true, .log = {SLOG3}},
    {"slog2", LG_COLOR_SCENE, MAKER_LOG, sony, true,
     .log = {155 / 197.1, 0.037584, 0.432699 * 876 / 1023, .d = (64 + 876 * 0.646596) / 1023}},
    {"vlog", LG_COLOR_SCENE, MAKER_LOG, panasonic,
     .log = {1, 0.00873, 0.241514, 0.598206, 0.01, 5.6}},
    {"clog2",
     LG_COLOR_SCENE,
     CANON_LOG,
     canon,
     true,
     {87.099375 / 0.9, 1, 0.24136077, .d = 0.092864125},
     0.092864125},
    {"clog3",
     LG_COLOR_SCENE,
     CANON_LOG,
     canon,
     true,
     {14.98325 / 0.9, 1, 0.36726845, 0.12240537, 0.0126, 1.9754798 / 0.9},
     0.12512219},
    {"logc3", LG_COLOR_SCENE, MAKER_LOG, awg3, true,
     .log = {5.555556, 0.052272, 0.24719, 0.385537, 0.010591, 5.367655}},
    {"logc4", LG_COLOR_SCENE, MAKER_LOG, awg4, true,
     .log = {262128 / 117.45 / 64, 1, LOG2_10 * 928 / 1023 / 14, 95. / 1023,
             .cut = -0.018056996119911}},
    {"apple-log", LG_COLOR_SCENE, APPLE_LOG, .xy = bt2020},
    {"apple-log2", LG_COLOR_SCENE, APPLE_LOG, .xy = apple},
    {"log3g10", LG_COLOR_SCENE, MAKER_LOG, red,
     .log = {155.975327, 1 + 1.55975327, 0.224282, 0, -0.01, 15.1927}},
    {"bmd-gen5", LG_COLOR_SCENE, MAKER_LOG, bmd, true,
     .log = {1, 0.005494072432257808, 0.08692876065491224 * M_LN10, 0.5300133392291939, 0.005,
             8.283605932402494}},
    {"davinci-intermediate", LG_COLOR_SCENE, MAKER_LOG, davinci, true,
     .log = {128, 0.96, 0.07329248 * LOG2_10, 0, 0.00262409, 10.44426855}},
    {"dlog", LG_COLOR_SCENE, MAKER_LOG, dji, true,
     .log = {0.9892, 0.0108, 0.256663, 0.584555, 0.00758078675, 6.025}},
    {"flog", LG_COLOR_SCENE, MAKER_LOG, bt2020, true,
     .log = {0.555556, 0.009468, 0.344676, 0.790453, 0.00089, 8.6222191}},
    {"flog2", LG_COLOR_SCENE, MAKER_LOG, bt2020, true,
     .log = {5.555556, 0.064829, 0.245281, 0.384316, 0.000889, 8.799461}},
    {"nlog", LG_COLOR_SCENE, NIKON_LOG, bt2020, .cat02 = true},
    {"gp-log2", LG_COLOR_SCENE, MAKER_LOG, bt2020, true,
     .log = {599 / 3.48220225, 1, .c = 1 / 2.77815125038}},
    {"acescct", LG_COLOR_SCENE, MAKER_LOG, ap1,
     .log = {1, 0, LOG2_10 / 17.52, 9.72 / 17.52, 0.0078125, 10.5402377416545}},
    {"acescc", LG_COLOR_SCENE, ACESCC_CURVE, .xy = ap1},
    {"acescg", LG_COLOR_SCENE, LINEAR_LIGHT, .xy = ap1},
    {"aces2065-1", LG_COLOR_SCENE, LINEAR_LIGHT, .xy = ap0},
    {"linear-709", LG_COLOR_SCENE, LINEAR_LIGHT, .xy = bt709},
};

const int oracle_space_count = sizeof oracle_spaces / sizeof *oracle_spaces;

const oracle_space *oracle_space_named(const char *name)
{
    for (int i = 0; i < oracle_space_count; i++)
        if (strcmp(oracle_spaces[i].name, name) == 0)
            return &oracle_spaces[i];
    abort();
}

static double maker_curve(const maker_log *p, double x, bool encode)
{
    const double at_cut = p->c * log10(p->a * p->cut + p->b) + p->d;
    const double slope = p->e != 0 ? p->e : p->c * p->a / (M_LN10 * (p->a * p->cut + p->b));
    if (encode)
        return x < p->cut ? at_cut + slope * (x - p->cut) : p->c * log10(p->a * x + p->b) + p->d;
    return x < at_cut ? p->cut + (x - at_cut) / slope : (pow(10, (x - p->d) / p->c) - p->b) / p->a;
}

/* sRGB's line is the tangent, as in CLF. The standard's rounded 12.92 is within 0.00001 of it. */
static const double srgb_touch = 0.055 / 1.4, srgb_slope = 12.923210180787855;
static const double m1 = 2610. / 16384, m2 = 2523. / 32, c1 = 3424. / 4096, c2 = 2413. / 128,
                    c3 = 2392. / 128;
static const double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073;

static double decode(const oracle_space *space, double v)
{
    const double size = fabs(v), sign = signbit(v) ? -1 : 1;
    switch (space->curve) {
    case GAMMA:
        return sign * pow(size, space->log.a);
    case SRGB_CURVE:
        return size < srgb_touch ? v / srgb_slope : sign * pow((size + 0.055) / 1.055, 2.4);
    case ROMM_CURVE:
        return size < 1 / 32. ? v / 16 : sign * pow(size, 1.8);
    case PQ_CURVE: {
        const double p = pow(fmin(size, 1.5), 1 / m2);
        return sign * pow(fmax(p - c1, 0) / (c2 - c3 * p), 1 / m1) * 10000 / 203;
    }
    case HLG_CURVE:
        return sign * (size < 0.5 ? v * v / 3 : (exp((size - hlg_c) / hlg_a) + hlg_b) / 12);
    case MAKER_LOG:
        return maker_curve(&space->log, v, false);
    case CANON_LOG:
        return copysign(maker_curve(&space->log, space->black + fabs(v - space->black), false),
                        v - space->black);
    case APPLE_LOG:
        return v < 47.28711236 * pow(0.06641088, 2)
                   ? sqrt(fmax(v, 0) / 47.28711236) - 0.05641088
                   : exp2((v - 0.69336945) / 0.08550479) - 0.00964052;
    case NIKON_LOG:
        return 1023 * v < 451.72 ? pow(1023 * v / 650, 3) - 0.0075 : exp((1023 * v - 619) / 150);
    case ACESCC_CURVE:
        return v < (9.72 - 15) / 17.52 ? 2 * (exp2(17.52 * v - 9.72) - exp2(-16))
                                       : fmin(exp2(17.52 * v - 9.72), 65504);
    default:
        return v;
    }
}

static double encode(const oracle_space *space, double x)
{
    const double size = fabs(x), sign = signbit(x) ? -1 : 1;
    switch (space->curve) {
    case GAMMA:
        return sign * pow(size, 1 / space->log.a);
    case SRGB_CURVE:
        return size * srgb_slope < srgb_touch ? x * srgb_slope
                                              : sign * (1.055 * pow(size, 1 / 2.4) - 0.055);
    case ROMM_CURVE:
        return size < 1 / 512. ? 16 * x : sign * pow(size, 1 / 1.8);
    case PQ_CURVE: {
        const double y = pow(size * 203 / 10000, m1);
        return sign * pow((c1 + c2 * y) / (1 + c3 * y), m2);
    }
    case HLG_CURVE:
        return sign * (size < 1 / 12. ? sqrt(3 * size) : hlg_a * log(12 * size - hlg_b) + hlg_c);
    case MAKER_LOG:
        return maker_curve(&space->log, x, true);
    case CANON_LOG:
        return space->black + sign * (maker_curve(&space->log, size, true) - space->black);
    case APPLE_LOG:
        return x < 0.01 ? 47.28711236 * pow(fmax(x + 0.05641088, 0), 2)
                        : 0.08550479 * log2(x + 0.00964052) + 0.69336945;
    case NIKON_LOG:
        return (x < 0.328 ? 650 * cbrt(x + 0.0075) : 150 * log(x) + 619) / 1023;
    case ACESCC_CURVE:
        return (log2(x < exp2(-15) ? exp2(-16) + fmax(x, 0) / 2 : x) + 9.72) / 17.52;
    default:
        return x;
    }
}

static double hlg_luminance(const double rgb[3])
{
    return 0.262700212 * fabs(rgb[0]) + 0.677998072 * fabs(rgb[1]) + 0.059301716 * fabs(rgb[2]);
}

void oracle_to_light(const oracle_space *space, double rgb[3])
{
    for (int c = 0; c < 3; c++)
        rgb[c] = decode(space, rgb[c]);
    const double gain = space->curve == HLG_CURVE ? 1000. / 203 * pow(hlg_luminance(rgb), 0.2) : 1;
    for (int c = 0; c < 3; c++)
        rgb[c] *= gain;
}

void oracle_to_signal(const oracle_space *space, double rgb[3])
{
    const double shown = space->curve == HLG_CURVE ? 0.203 * hlg_luminance(rgb) : 0;
    const double gain = shown > 0 ? 0.203 * pow(shown, -0.2 / 1.2) : 1;
    for (int c = 0; c < 3; c++)
        rgb[c] = encode(space, rgb[c] * gain);
}

void oracle_multiply(const oracle_matrix *matrix, double rgb[3])
{
    const double x[3] = {rgb[0], rgb[1], rgb[2]};
    for (int r = 0; r < 3; r++)
        rgb[r] = matrix->m[r][0] * x[0] + matrix->m[r][1] * x[1] + matrix->m[r][2] * x[2];
}

/* Undoes a matrix, by Gauss and Jordan's elimination. None here needs pivoting. */
static void solve(oracle_matrix a, double x[3])
{
    for (int pivot = 0; pivot < 3; pivot++) {
        for (int r = 0; r < 3; r++) {
            const double factor = r == pivot ? 0 : a.m[r][pivot] / a.m[pivot][pivot];
            for (int c = 0; c < 3; c++)
                a.m[r][c] -= factor * a.m[pivot][c];
            x[r] -= factor * x[pivot];
        }
    }
    for (int r = 0; r < 3; r++)
        x[r] /= a.m[r][r];
}

static void white_of(const oracle_space *space, double xyz[3])
{
    xyz[0] = space->xy[6] / space->xy[7];
    xyz[1] = 1;
    xyz[2] = (1 - space->xy[6]) / space->xy[7] - 1;
}

oracle_matrix oracle_to_xyz(const oracle_space *space)
{
    const double *p = space->xy;
    oracle_matrix a = {{{p[0], p[2], p[4]},
                        {p[1], p[3], p[5]},
                        {1 - p[0] - p[1], 1 - p[2] - p[3], 1 - p[4] - p[5]}}};
    double scale[3];
    white_of(space, scale);
    solve(a, scale);
    for (int i = 0; i < 9; i++)
        a.m[i / 3][i % 3] *= scale[i % 3];
    return a;
}

static void von_kries(bool cat02, const double from[3], const double to[3], double xyz[3])
{
    static const oracle_matrix cones[] = {
        {{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}},
        {{{0.7328, 0.4296, -0.1624}, {-0.7036, 1.6975, 0.0061}, {0.003, 0.0136, 0.9834}}}};
    double a[3] = {from[0], from[1], from[2]}, b[3] = {to[0], to[1], to[2]};
    oracle_multiply(&cones[cat02], a);
    oracle_multiply(&cones[cat02], b);
    oracle_multiply(&cones[cat02], xyz);
    for (int c = 0; c < 3; c++)
        xyz[c] *= b[c] / a[c];
    solve(cones[cat02], xyz);
}

/* Takes each primary of `from` through XYZ, by way of the white `between`, to `white` in `to`. */
static oracle_matrix through(const oracle_space *from, const double between[3],
                             const double white[3], const oracle_space *to, bool by_maker)
{
    const oracle_matrix in = oracle_to_xyz(from), out = oracle_to_xyz(to);
    oracle_matrix result;
    double start[3];
    white_of(from, start);
    for (int c = 0; c < 3; c++) {
        double x[3] = {in.m[0][c], in.m[1][c], in.m[2][c]};
        von_kries(by_maker && from->cat02, start, between, x);
        von_kries(by_maker && to->cat02, between, white, x);
        solve(out, x);
        for (int r = 0; r < 3; r++)
            result.m[r][c] = x[r];
    }
    return result;
}

oracle_matrix oracle_matrix_between(const oracle_space *from, const oracle_space *to)
{
    double aces[3], white[3];
    white_of(oracle_space_named("acescg"), aces);
    white_of(to, white);
    return through(from, aces, white, to,
                   from->kind == LG_COLOR_SCENE && to->kind == LG_COLOR_SCENE);
}

oracle_matrix oracle_white_shift(const oracle_space *space, const double white[3])
{
    const oracle_space *video = oracle_space_named("bt709");
    const oracle_matrix to_xyz = oracle_to_xyz(video);
    double xyz[3] = {white[0], white[1], white[2]}, d65[3], own[3];
    oracle_multiply(&to_xyz, xyz);
    const double luminance = xyz[1];
    for (int c = 0; c < 3; c++)
        xyz[c] /= luminance;
    white_of(video, d65);
    white_of(space, own);
    von_kries(false, d65, own, xyz);
    return through(space, own, xyz, space, false);
}
