#include "photo/profile.h"

#include <math.h>
#include <string.h>

#include <lcms2.h>

#include "photo/exif.h"

typedef struct primaries {
    int code; /* in ITU-T H.273 */
    const char *name;
    cmsCIExyYTRIPLE xy;
} primaries;

static const cmsCIExyY d65 = {0.3127, 0.3290, 1};
static const primaries srgb = {1, "sRGB primaries", {{.64, .33, 1}, {.30, .60, 1}, {.15, .06, 1}}},
                       adobe = {0,
                                "Adobe RGB compatible",
                                {{.64, .33, 1}, {.21, .71, 1}, {.15, .06, 1}}},
                       bt2020 = {9, "BT.2020", {{.708, .292, 1}, {.170, .797, 1}, {.131, .046, 1}}},
                       p3 = {12, "Display P3", {{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}};

/* Takes over `curve`. */
static buffer make_profile(const primaries *p, const cmsCIExyY *white, cmsToneCurve *curve)
{
    buffer icc = {0};
    cmsHPROFILE profile =
        curve ? cmsCreateRGBProfile(white, &p->xy, (cmsToneCurve *[]){curve, curve, curve}) : NULL;
    cmsMLU *name = cmsMLUalloc(NULL, 1);
    cmsUInt32Number size = 0;
    if (profile && name && cmsMLUsetASCII(name, "en", "US", p->name) &&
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

static cmsToneCurve *srgb_curve(void)
{
    return cmsBuildParametricToneCurve(
        NULL, 4, (double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
}

static buffer from_embedded(span icc)
{
    buffer rgb = {0};
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, icc.size);
    if (profile && cmsGetColorSpace(profile) == cmsSigGrayData)
        rgb = make_profile(&srgb, &d65, cmsDupToneCurve(cmsReadTag(profile, cmsSigGrayTRCTag)));
    else
        buffer_add(&rgb, icc);
    cmsCloseProfile(profile);
    return rgb;
}

static buffer from_code_points(span cicp)
{
    const int code = (int)span_number(cicp, 0, 1, BIG),
              transfer = (int)span_number(cicp, 1, 1, BIG);
    const primaries *p = code == p3.code ? &p3 : code == bt2020.code ? &bt2020 : &srgb;
    if (p == &srgb && transfer == TRANSFER_SRGB)
        return (buffer){0};
    return make_profile(p, &d65,
                        transfer == TRANSFER_SRGB
                            ? srgb_curve()
                            : cmsBuildGamma(NULL, transfer == TRANSFER_LINEAR ? 1 : 2.4));
}

static double png_fraction(span chunk, int index)
{
    return (double)span_number(chunk, 4 * index, 4, BIG) / 100000;
}

static buffer from_chromaticities(span chrm, span gama)
{
    primaries p = srgb;
    cmsCIExyY white = d65;
    cmsCIExyY *const points[] = {&white, &p.xy.Red, &p.xy.Green, &p.xy.Blue};
    bool differs = false;
    for (int i = 0; i < 4 && chrm.size == 32; i++) {
        const cmsCIExyY given = {png_fraction(chrm, 2 * i), png_fraction(chrm, 2 * i + 1), 1};
        differs |= hypot(given.x - points[i]->x, given.y - points[i]->y) > 0.002;
        *points[i] = given;
    }
    /* Programs that mean sRGB write its primaries and a gamma of 2.2. */
    const double gamma = png_fraction(gama, 0) > 0 ? 1 / png_fraction(gama, 0) : 2.2;
    if (!differs && fabs(gamma - 2.2) < 0.05)
        return (buffer){0};
    p.name = "PNG gamma and chromaticities";
    return make_profile(&p, &white, cmsBuildGamma(NULL, gamma));
}

color_space color_space_of(const still *s, span profile)
{
    const span cicp = chunk_find(span_of(&s->metadata.chunks), "cICP");
    return (color_space){(int)span_number(cicp, 0, 1, BIG), (int)span_number(cicp, 1, 1, BIG),
                         profile};
}

bool has_hdr_transfer(const still *s)
{
    const color_space stated = color_space_of(s, (span){0});
    return color_space_is_hdr(&stated);
}

buffer profile_of(const still *s)
{
    const metadata *m = &s->metadata;
    const span chunks = span_of(&m->chunks), cicp = chunk_find(chunks, "cICP");
    if (m->icc.size)
        return from_embedded(span_of(&m->icc));
    if (has_hdr_transfer(s) || chunk_find(chunks, "sRGB").data)
        return (buffer){0};
    if (cicp.size)
        return from_code_points(cicp);
    if (s->storage.model == MODEL_RGB && exif_means_adobe_rgb(span_of(&m->exif)))
        return make_profile(&adobe, &d65, cmsBuildGamma(NULL, 563 / 256.0));
    return from_chromaticities(chunk_find(chunks, "cHRM"), chunk_find(chunks, "gAMA"));
}
