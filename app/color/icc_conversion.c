/* A conversion between profiles is made of library steps, so that it runs in the same pass as the
 * look, on any device. */
#include "color/icc.h"

#include <math.h>
#include <stdlib.h>

#include <lcms2_plugin.h>

#include "base/error.h"
#include "color/icc_build.h"

enum {
    CURVE_NODES = 4096,
    LATTICE_NODES = 65
};

/* Fills in the identity table with `size` nodes a side. */
static void fill_lattice(float *rgb, int size)
{
    for (int node = 0; node < size * size * size; node++)
        for (int c = 0, rest = node; c < 3; c++, rest /= size)
            *rgb++ = (float)(rest % size) / (float)(size - 1);
}

/* Converts every node of the identity table, without clipping. */
static bool sample(cmsHPROFILE from, cmsHPROFILE to, float *rgb, int size)
{
    cmsHTRANSFORM transform = from && to ? cmsCreateTransform(from, TYPE_RGB_FLT, to, TYPE_RGB_FLT,
                                                              INTENT_RELATIVE_COLORIMETRIC, 0)
                                         : NULL;
    if (!transform)
        return false;
    fill_lattice(rgb, size);
    cmsDoTransform(transform, rgb, rgb, size * size * size);
    cmsDeleteTransform(transform);
    return true;
}

static bool add_table(lg_look *look, const lg_table *shaper, const lg_table *table, lg_error *error)
{
    lg_lut *lut;
    const bool ok = lg_lut_create(shaper, table, &lut, error) == LG_OK &&
                    lg_look_add_lut(look, lut, 1, error) == LG_OK;
    lg_lut_destroy(lut);
    return ok;
}

static bool add_lattice(lg_look *look, cmsHPROFILE from, cmsHPROFILE to, lg_error *error)
{
    const int n = LATTICE_NODES;
    float *rgb = malloc(sizeof *rgb * 3 * n * n * n);
    const lg_table table = {sizeof table, 3, {n, n, n}, .values = rgb};
    const bool ok =
        rgb && sample(from, to, rgb, n)
            ? add_table(look, NULL, &table, error) &&
                  lg_look_set_interpolation(look, 0, LG_INTERPOLATION_TETRAHEDRAL, error) == LG_OK
            : fail(error, "out of memory");
    free(rgb);
    return ok;
}

/* A profile of three curves and a matrix. */
typedef struct matrix_profile {
    float light[CURVE_NODES][3];
    cmsMAT3 to_xyz;
} matrix_profile;

static bool read_matrix_profile(cmsHPROFILE profile, matrix_profile *s)
{
    static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag},
                                 colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                                cmsSigBlueColorantTag};
    if (cmsIsTag(profile, cmsSigAToB0Tag))
        return false;
    for (int c = 0; c < 3; c++) {
        const cmsToneCurve *curve = cmsReadTag(profile, curves[c]);
        const cmsCIEXYZ *xyz = cmsReadTag(profile, colorants[c]);
        if (!curve || !xyz)
            return false;
        s->to_xyz.v[0].n[c] = xyz->X;
        s->to_xyz.v[1].n[c] = xyz->Y;
        s->to_xyz.v[2].n[c] = xyz->Z;
        for (int i = 0; i < CURVE_NODES; i++)
            s->light[i][c] = fmaxf(cmsEvalToneCurveFloat(curve, (float)i / (CURVE_NODES - 1)),
                                   i ? s->light[i - 1][c] : 0);
    }
    return true;
}

/* Where a rising curve has `value`, in nodes. The search goes on from *cell. */
static double position_in(float curve[CURVE_NODES][3], int c, double value, int *cell)
{
    while (*cell < CURVE_NODES - 2 && curve[*cell + 1][c] < value)
        ++*cell;
    const double low = curve[*cell][c], high = curve[*cell + 1][c];
    return *cell + (high > low ? fmin(fmax((value - low) / (high - low), 0), 1) : 0);
}

typedef struct profile_pair {
    matrix_profile from, to;
    cmsMAT3 from_xyz;
    float spread[CURVE_NODES][3], codes[CURVE_NODES][3];
} profile_pair;

/* The inverse of the target's curve, as two tables. One with nodes evenly spaced in linear light
 * would be too coarse near black, so the first spreads the shadows out and the second undoes that.
 */
static void invert_curve(profile_pair *p, int c)
{
    const double last = CURVE_NODES - 1;
    for (int i = 0; i < CURVE_NODES; i++)
        p->spread[i][c] = (float)sqrt(sqrt(i / last));
    for (int i = 0, cell = 0, code = 0; i < CURVE_NODES; i++) {
        const double light = position_in(p->spread, c, i / last, &cell) / last;
        p->codes[i][c] = (float)(position_in(p->to.light, c, light, &code) / last);
    }
}

/* A sampled lattice would bend where colours clip, so these profiles get their exact steps. */
static bool add_matrix_conversion(lg_look *look, profile_pair *p, lg_error *error)
{
    float rows[12] = {0};
    cmsMAT3 matrix;
    _cmsMAT3per(&matrix, &p->from_xyz, &p->from.to_xyz);
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < 3; i++)
            rows[4 * c + i] = (float)matrix.v[c].n[i];
        invert_curve(p, c);
    }
    const lg_table decode = {sizeof decode, 1, {CURVE_NODES}, .values = *p->from.light},
                   spread = {sizeof spread, 1, {CURVE_NODES}, .values = *p->spread},
                   encode = {sizeof encode, 1, {CURVE_NODES}, .values = *p->codes};
    return add_table(look, NULL, &decode, error) &&
           lg_look_add_matrix(look, rows, 1, error) == LG_OK &&
           add_table(look, &spread, &encode, error);
}

static bool add_conversion(lg_look *look, cmsHPROFILE from, cmsHPROFILE to, lg_error *error)
{
    profile_pair *p = malloc(sizeof *p);
    const bool simple = p && from && to && read_matrix_profile(from, &p->from) &&
                        read_matrix_profile(to, &p->to) &&
                        _cmsMAT3inverse(&p->to.to_xyz, &p->from_xyz);
    const bool ok =
        simple ? add_matrix_conversion(look, p, error) : add_lattice(look, from, to, error);
    free(p);
    return ok;
}

bool icc_conversion(const color_space *s, bool to_formula, lg_look **look, lg_error *error)
{
    buffer made = icc_from_formula(&(color_space){.formula = s->formula});
    cmsHPROFILE own = cmsOpenProfileFromMem(s->icc.data, s->icc.size),
                formula = cmsOpenProfileFromMem(made.data, made.size);
    const bool ok =
        lg_look_create(look, error) == LG_OK &&
        add_conversion(*look, to_formula ? own : formula, to_formula ? formula : own, error);
    cmsCloseProfile(own);
    cmsCloseProfile(formula);
    buffer_free(&made);
    return ok;
}
