#include "color/icc_build.h"

#include <math.h>
#include <string.h>

#include <glib.h>
#include <lcms2.h>

#include "base/macros.h"
#include "color/icc.h"

enum {
    CURVE_NODES = 256
};

static const chromaticities srgb = {{{0.3127, 0.3290}, {.64, .33}, {.30, .60}, {.15, .06}}};

static cmsCIExyY point(const chromaticities *points, int index)
{
    return (cmsCIExyY){points->xy[index][0], points->xy[index][1], 1};
}

/* Frees `curve`. */
static cmsHPROFILE rgb_profile(const chromaticities *points, cmsToneCurve *curve)
{
    const cmsCIExyY white = point(points, 0);
    const cmsCIExyYTRIPLE primaries = {point(points, 1), point(points, 2), point(points, 3)};
    cmsToneCurve *const curves[] = {curve, curve, curve};
    cmsHPROFILE profile = curve ? cmsCreateRGBProfile(&white, &primaries, curves) : NULL;
    cmsFreeToneCurve(curve);
    return profile;
}

static bool set_text(cmsMLU *to, const char *utf8)
{
    g_autofree char *valid = g_utf8_make_valid(utf8, -1);
    g_autofree gunichar *wide = g_utf8_to_ucs4_fast(valid, -1, NULL);
    _Static_assert(sizeof(wchar_t) == sizeof *wide, "wchar_t holds UCS-4");
    return cmsMLUsetWide(to, "en", "US", (const wchar_t *)wide);
}

/* Closes `profile`. */
static buffer save(cmsHPROFILE profile, const char *title)
{
    cmsMLU *name = cmsMLUalloc(NULL, 1);
    cmsUInt32Number size = 0;
    buffer icc = {0};
    if (profile && name && set_text(name, title) &&
        cmsWriteTag(profile, cmsSigProfileDescriptionTag, name) &&
        cmsSaveProfileToMem(profile, NULL, &size) && buffer_reserve(&icc, size) &&
        cmsSaveProfileToMem(profile, icc.data, &size)) {
        icc.size = size;
        /* A fixed date, so that the same photo always gives the same file. */
        const span date = LITERAL("\x07\xd0\0\1\0\1\0\0\0\0\0\0");
        memcpy(icc.data + offsetof(cmsICCHeader, date), date.data, date.size);
    }
    cmsMLUfree(name);
    cmsCloseProfile(profile);
    return icc;
}

buffer icc_as_rgb(span icc)
{
    buffer rgb = {0};
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, icc.size);
    if (profile && cmsGetColorSpace(profile) == cmsSigGrayData)
        rgb = save(rgb_profile(&srgb, cmsDupToneCurve(cmsReadTag(profile, cmsSigGrayTRCTag))),
                   "sRGB primaries");
    else
        buffer_add(&rgb, icc);
    cmsCloseProfile(profile);
    return rgb;
}

/* The luminance that an RGB profile gives each grey. NULL if it is no usable RGB profile. */
static cmsToneCurve *curve_of_greys(cmsHPROFILE profile)
{
    if (!profile || cmsGetColorSpace(profile) != cmsSigRgbData)
        return NULL;
    const cmsToneCurve *green = cmsReadTag(profile, cmsSigGreenTRCTag);
    if (green)
        return cmsDupToneCurve(green);
    cmsHPROFILE xyz = cmsCreateXYZProfile();
    cmsHTRANSFORM transform = xyz ? cmsCreateTransform(profile, TYPE_RGB_FLT, xyz, TYPE_XYZ_FLT,
                                                       INTENT_RELATIVE_COLORIMETRIC, 0)
                                  : NULL;
    cmsCloseProfile(xyz);
    if (!transform)
        return NULL;
    float light[CURVE_NODES];
    for (int i = 0; i < CURVE_NODES; i++) {
        const float grey = (float)i / (CURVE_NODES - 1);
        float color[3] = {grey, grey, grey};
        cmsDoTransform(transform, color, color, 1);
        light[i] = color[1];
    }
    cmsDeleteTransform(transform);
    return cmsBuildTabulatedToneCurveFloat(NULL, CURVE_NODES, light);
}

buffer icc_as_grey(span icc)
{
    buffer grey = {0};
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, icc.size);
    cmsToneCurve *curve = curve_of_greys(profile);
    if (curve)
        grey = save(cmsCreateGrayProfile(cmsD50_xyY(), curve), icc_name(icc).text);
    else
        buffer_add(&grey, icc);
    cmsFreeToneCurve(curve);
    cmsCloseProfile(profile);
    return grey;
}

/* What lutgrade's tone mapping does to the greys of an HDR space, as SDR light. */
static cmsToneCurve *tone_mapping_curve(const lg_color_space *hdr)
{
    lg_color_space sdr = *hdr;
    sdr.kind = LG_COLOR_SDR;
    sdr.transfer = LG_TRANSFER_LINEAR;
    float rgb[CURVE_NODES][3];
    for (int i = 0; i < CURVE_NODES; i++)
        rgb[i][0] = rgb[i][1] = rgb[i][2] = (float)i / (CURVE_NODES - 1);
    const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    const lg_plan_options in_c = {sizeof in_c, .cpu_level = LG_CPU_C}; /* the same everywhere */
    const lg_image greys = {CURVE_NODES, 1, {rgb}, {sizeof rgb}};
    lg_look *look;
    lg_plan *plan = NULL;
    const bool ok = lg_look_create(&look, NULL) == LG_OK &&
                    lg_look_add_conversion(look, hdr, &sdr, NULL) == LG_OK &&
                    lg_plan_create(look, &floats, &floats, &in_c, &plan, NULL) == LG_OK &&
                    lg_plan_apply(plan, &greys, &greys, NULL, NULL) == LG_OK;
    lg_plan_destroy(plan);
    lg_look_destroy(look);
    uint16_t light[CURVE_NODES];
    for (int i = 0; i < CURVE_NODES; i++)
        light[i] = (uint16_t)lroundf(UINT16_MAX * fminf(fmaxf(rgb[i][1], 0), 1));
    return ok ? cmsBuildTabulatedToneCurve16(NULL, CURVE_NODES, light) : NULL;
}

static cmsToneCurve *parametric_curve(const float parameters[7])
{
    enum {
        ICC_TYPE_4 = 5 /* lcms2 numbers the types from 1 */
    };
    double wide[7];
    for (int i = 0; i < 7; i++)
        wide[i] = parameters[i];
    return wide[4] > 0 ? cmsBuildParametricToneCurve(NULL, ICC_TYPE_4, wide)
                       : cmsBuildGamma(NULL, wide[0]);
}

/* What a photo editor will show as the profile's name. */
static space_label title_of(const color_space *s)
{
    static const struct {
        const char *name;
        space_label title;
    } titles[] = {{"srgb", {"sRGB"}},
                  {"bt709", {"BT.709, gamma 2.4"}},
                  {"display-p3", {"Display P3"}},
                  {"adobe-rgb", {"Adobe RGB compatible"}},
                  {"prophoto", {"ProPhoto RGB compatible"}},
                  {"pq", {"BT.2100 PQ"}},
                  {"hlg", {"BT.2100 HLG"}}};
    const space_label label = color_space_label(s);
    for (int i = 0; i < COUNT(titles); i++)
        if (strcmp(label.text, titles[i].name) == 0)
            return titles[i].title;
    return label;
}

buffer icc_from_formula(const color_space *s)
{
    const lg_color_space *f = &s->formula;
    const lg_color_space_info info = color_space_info(s);
    const bool hdr = color_space_is_hdr(s);
    if (color_space_is_scene(s) && !color_space_is_linear(s))
        return (buffer){0};
    chromaticities points = {{{f->white[0], f->white[1]}}};
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 2; i++)
            points.xy[1 + c][i] = f->primaries[c][i];
    cmsHPROFILE profile =
        rgb_profile(&points, hdr ? tone_mapping_curve(f) : parametric_curve(info.curve));
    const uint8_t cicp[ICC_CICP_BYTES] = {'c',           'i',     'c', 'p', [8] = info.primaries,
                                          info.transfer, [11] = 1 /* full range */};
    if (profile && hdr)
        cmsSetProfileVersion(profile, 4.4);
    const bool complete = profile && (!hdr || cmsWriteRawTag(profile, (cmsTagSignature)ICC_CICP_TAG,
                                                             cicp, sizeof cicp));
    buffer icc = save(profile, title_of(s).text);
    icc.failed |= !complete || !icc.size;
    return icc;
}

buffer icc_from_chromaticities(const chromaticities *given, double gamma, const char *name)
{
    const chromaticities *points = given ? given : &srgb;
    /* Programs that mean sRGB write its primaries and a gamma of 2.2. */
    bool is_srgb = gamma == 0 || fabs(gamma - 2.2) < 0.05;
    for (int i = 0; i < 4; i++) {
        const cmsCIExyY a = point(points, i), b = point(&srgb, i);
        is_srgb &= hypot(a.x - b.x, a.y - b.y) <= 0.002;
    }
    return is_srgb ? (buffer){0}
                   : save(rgb_profile(points, cmsBuildGamma(NULL, gamma == 0 ? 2.2 : gamma)), name);
}
