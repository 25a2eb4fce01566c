/* Looks take only RGB, so CMYK and Lab photos are converted to sRGB as they are decoded. */
#include <errno.h>

#include <lcms2.h>

#include "base/error.h"
#include "photo/codec/color.h"

static cmsHTRANSFORM open_transform(span icc, int bytes)
{
    cmsHPROFILE cmyk = icc.size ? cmsOpenProfileFromMem(icc.data, icc.size) : NULL,
                srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = NULL;
    if (cmyk && srgb)
        transform =
            cmsCreateTransform(cmyk, bytes == 1 ? TYPE_CMYK_8 : TYPE_CMYK_16, srgb,
                               bytes == 1 ? TYPE_RGB_8 : TYPE_RGB_16, INTENT_RELATIVE_COLORIMETRIC,
                               cmsFLAGS_BLACKPOINTCOMPENSATION);
    cmsCloseProfile(cmyk);
    cmsCloseProfile(srgb);
    return transform;
}

/* With no profile, each ink is taken to absorb exactly its own primary. */
static void convert_without_profile(const void *cmyk, void *rgb, int width, int bytes)
{
    const uint8_t *narrow = cmyk;
    const uint16_t *wide = cmyk;
    for (int x = 0; x < width; x++) {
        for (int c = 0; c < 3; c++) {
            if (bytes == 1)
                ((uint8_t *)rgb)[3 * x + c] =
                    ((255U - narrow[4 * x + c]) * (255U - narrow[4 * x + 3]) + 127) / 255;
            else
                ((uint16_t *)rgb)[3 * x + c] =
                    ((65535U - wide[4 * x + c]) * (65535U - wide[4 * x + 3]) + 32767) / 65535;
        }
    }
}

bool convert_cmyk(still *s, lg_error *error)
{
    const lg_image *cmyk = &s->picture.image;
    const lg_format format = rgb_format(s->picture.format.sample, false);
    picture rgb;
    if (!picture_create(&rgb, &format, cmyk->width, cmyk->height, error))
        return false;
    errno = 0;
    cmsHTRANSFORM transform = open_transform(span_of(&s->metadata.icc), sample_bytes(&format));
    if (!transform && errno == ENOMEM) {
        picture_free(&rgb);
        return fail(error, "out of memory");
    }
    for (int y = 0; y < cmyk->height; y++) {
        if (transform)
            cmsDoTransform(transform, image_row(cmyk, 0, y), image_row(&rgb.image, 0, y),
                           cmyk->width);
        else
            convert_without_profile(image_row(cmyk, 0, y), image_row(&rgb.image, 0, y), cmyk->width,
                                    sample_bytes(&format));
    }
    note_loss(&s->lost, transform
                            ? "it is CMYK, and becomes sRGB by its profile"
                            : "it is CMYK with no usable profile, and becomes RGB only roughly");
    if (transform)
        cmsDeleteTransform(transform);
    picture_free(&s->picture);
    s->picture = rgb;
    return true;
}

bool convert_lab(still *s, lg_error *error)
{
    cmsHPROFILE lab = cmsCreateLab4Profile(NULL), srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = lab && srgb ? cmsCreateTransform(lab, TYPE_Lab_8, srgb, TYPE_RGB_8,
                                                               INTENT_RELATIVE_COLORIMETRIC, 0)
                                          : NULL;
    cmsCloseProfile(lab);
    cmsCloseProfile(srgb);
    if (!transform)
        return fail(error, "out of memory");
    const lg_image *image = &s->picture.image;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = image_row(image, 0, y);
        for (int x = 0; x < image->width; x++) /* lcms2 has the zero of a and b at 128 */
            for (int c = 1; c < 3; c++)
                row[3 * x + c] ^= 0x80;
        cmsDoTransform(transform, row, row, image->width);
    }
    cmsDeleteTransform(transform);
    note_loss(&s->lost, "it is Lab, and becomes sRGB");
    return true;
}
