#include "color/icc_build.h"

#include <math.h>
#include <string.h>

#include <lcms2.h>

typedef struct gamut {
    const char *name;
    chromaticities points;
} gamut;

#define D65 0.3127, 0.3290
static const gamut srgb = {"sRGB primaries", {{{D65}, {.64, .33}, {.30, .60}, {.15, .06}}}};
static const gamut adobe = {"Adobe RGB compatible", {{{D65}, {.64, .33}, {.21, .71}, {.15, .06}}}};
static const gamut bt2020 = {"BT.2020", {{{D65}, {.708, .292}, {.170, .797}, {.131, .046}}}};
static const gamut p3 = {"Display P3", {{{D65}, {.68, .32}, {.265, .69}, {.15, .06}}}};

static cmsCIExyY point(const gamut *g, int index)
{
    return (cmsCIExyY){g->points.xy[index][0], g->points.xy[index][1], 1};
}

/* Frees `curve`. */
static buffer make_profile(const gamut *g, cmsToneCurve *curve)
{
    const cmsCIExyY white = point(g, 0);
    const cmsCIExyYTRIPLE primaries = {point(g, 1), point(g, 2), point(g, 3)};
    cmsToneCurve *const curves[] = {curve, curve, curve};
    cmsHPROFILE profile = curve ? cmsCreateRGBProfile(&white, &primaries, curves) : NULL;
    cmsMLU *name = cmsMLUalloc(NULL, 1);
    cmsUInt32Number size = 0;
    buffer icc = {0};
    if (profile && name && cmsMLUsetASCII(name, "en", "US", g->name) &&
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
    cmsFreeToneCurve(curve);
    return icc;
}

buffer icc_as_rgb(span icc)
{
    buffer rgb = {0};
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, icc.size);
    if (profile && cmsGetColorSpace(profile) == cmsSigGrayData)
        rgb = make_profile(&srgb, cmsDupToneCurve(cmsReadTag(profile, cmsSigGrayTRCTag)));
    else
        buffer_add(&rgb, icc);
    cmsCloseProfile(profile);
    return rgb;
}

buffer icc_adobe_rgb(void)
{
    return make_profile(&adobe, cmsBuildGamma(NULL, 563 / 256.0));
}

buffer icc_from_code_points(int primaries, int transfer)
{
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const gamut *g = primaries == PRIMARIES_P3       ? &p3
                     : primaries == PRIMARIES_BT2020 ? &bt2020
                                                     : &srgb;
    if (transfer != TRANSFER_SRGB)
        return make_profile(g, cmsBuildGamma(NULL, transfer == TRANSFER_LINEAR ? 1 : 2.4));
    return g == &srgb ? (buffer){0}
                      : make_profile(g, cmsBuildParametricToneCurve(NULL, 4, srgb_curve));
}

buffer icc_from_chromaticities(const chromaticities *given, double gamma, const char *name)
{
    const gamut g = {name, given ? *given : srgb.points};
    /* Programs that mean sRGB write its primaries and a gamma of 2.2. */
    bool is_srgb = gamma == 0 || fabs(gamma - 2.2) < 0.05;
    for (int i = 0; i < 4; i++) {
        const cmsCIExyY a = point(&g, i), b = point(&srgb, i);
        is_srgb &= hypot(a.x - b.x, a.y - b.y) <= 0.002;
    }
    return is_srgb ? (buffer){0} : make_profile(&g, cmsBuildGamma(NULL, gamma == 0 ? 2.2 : gamma));
}
