#include "photo/codec/color.h"

#include "color/icc_build.h"
#include "photo/metadata/exif.h"

/* An RGB profile from the first source that says anything, or an empty one for sRGB. */
static buffer choose_profile(const still *s)
{
    const metadata *m = &s->metadata;
    const color_tags *tags = &m->color;
    if (m->icc.size)
        return icc_as_rgb(span_of(&m->icc));
    if (color_space_is_hdr(&s->picture.space) || tags->is_srgb) /* no profile describes HDR */
        return (buffer){0};
    if (tags->has_code_points)
        return icc_from_code_points(tags->primaries, tags->transfer);
    if (s->storage.model == MODEL_RGB && exif_means_adobe_rgb(span_of(&m->exif)))
        return icc_adobe_rgb();
    return icc_from_chromaticities(tags->has_chromaticities ? &tags->chromaticities : NULL,
                                   tags->gamma, tags->profile_name);
}

void decide_color_space(still *s)
{
    picture *p = &s->picture;
    p->space = (color_space){s->metadata.color.primaries, .transfer = s->metadata.color.transfer};
    p->profile = choose_profile(s);
    p->space.icc = span_of(&p->profile);
}
