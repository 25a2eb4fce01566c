#include "photo/codec/color.h"

#include "color/icc.h"
#include "color/icc_build.h"
#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

static bool is_srgb(const color_space *s)
{
    const color_space srgb = color_space_named("srgb", SPACE_ASSUMED, NULL);
    return color_spaces_equal(s, &srgb);
}

/* Clears every place in which a file can name a colour space. */
static void forget_color_space(metadata *m, bool now_srgb)
{
    m->icc.size = 0;
    m->color = (color_tags){.is_replaced = true};
    exif_reset_color_space(&m->exif, now_srgb);
    xmp_erase(&m->xmp, XMP_COLOR_SPACE);
}

/* A profile outranks HEIF's code points unless they say HDR, and either may be left out. Encoders
 * for video put their camera curve on stills, which are then shown as sRGB. */
static color_space from_nclx(const metadata *m)
{
    enum {
        TRANSFER_SRGB = 13
    };
    const int transfer = m->color.transfer;
    const bool is_camera_curve = transfer == 1 || transfer == 6 || transfer == 14 || transfer == 15;
    color_space space =
        color_space_of_tags(m->color.primaries, is_camera_curve ? TRANSFER_SRGB : transfer, "srgb");
    return space.stated_by && (!m->icc.size || color_space_is_hdr(&space)) ? space
                                                                           : (color_space){0};
}

static color_space from_cicp(still *s)
{
    const color_tags *tags = &s->metadata.color;
    color_space space = {
        {.struct_size = sizeof space.formula}, SPACE_TAGGED, .stated_by = "its cICP chunk"};
    if (lg_color_space_from_cicp(tags->primaries, tags->transfer, &space.formula, NULL) == LG_OK)
        return space;
    note_loss(&s->lost, "its cICP chunk (primaries %d, transfer %d) names no known colour space",
              tags->primaries, tags->transfer);
    return (color_space){0};
}

/* Not set if the file has none that lutgrade knows, or none that count. */
static color_space from_code_points(still *s)
{
    const color_tags *tags = &s->metadata.color;
    if (!tags->has_code_points)
        return (color_space){0};
    color_space space = tags->is_nclx ? from_nclx(&s->metadata) : from_cicp(s);
    if (color_space_is_scene(&space)) /* a linear photo is light on a display, as with a profile */
        space.formula.kind = LG_COLOR_SDR;
    return space;
}

/* By the first of these that says anything, in the order that PNG and DCF give them. */
static color_space read_color_space(still *s, buffer *profile)
{
    const metadata *m = &s->metadata;
    const color_tags *tags = &m->color;
    const color_space coded = from_code_points(s);
    const exif_space in_exif = exif_color_space(span_of(&m->exif));
    if (color_space_is_set(&tags->space))
        return tags->space;
    if (color_space_is_set(&coded))
        return coded;
    if (m->icc.size) {
        *profile = icc_as_rgb(span_of(&m->icc));
        return icc_color_space(span_of(profile));
    }
    if (tags->is_srgb)
        return color_space_named("srgb", SPACE_TAGGED, "its sRGB chunk");
    if (in_exif == EXIF_ADOBE_RGB && s->storage.model == MODEL_RGB)
        return color_space_named("adobe-rgb", SPACE_TAGGED, "its EXIF");
    *profile = icc_from_chromaticities(tags->has_chromaticities ? &tags->chromaticities : NULL,
                                       tags->gamma, tags->profile_name);
    if (!profile->size && in_exif == EXIF_SRGB)
        return color_space_named("srgb", SPACE_TAGGED, "its EXIF");
    color_space space = icc_color_space(span_of(profile));
    if (space.stated_by)
        space.stated_by = "its gamma and chromaticities";
    return space;
}

void decide_color_space(still *s)
{
    picture *p = &s->picture;
    if (s->storage.model == MODEL_CMYK || s->storage.model == MODEL_LAB) {
        forget_color_space(&s->metadata, true);
        p->space = color_space_named("srgb", SPACE_TAGGED, "its conversion to RGB");
        return;
    }
    p->space = read_color_space(s, &p->profile);
    if (!p->profile.size && !is_srgb(&p->space))
        p->profile = icc_from_formula(&p->space);
    p->space.icc = span_of(&p->profile);
    if (s->metadata.color.is_narrow_range && !is_float(&p->format))
        p->format.range = LG_RANGE_LIMITED;
}

static void set_code_points(color_tags *tags, const color_space *space)
{
    const lg_color_space_info info = color_space_info(space);
    *tags = (color_tags){.has_code_points = color_space_is_hdr(space),
                         .is_replaced = true,
                         .primaries = info.primaries,
                         .transfer = info.transfer};
}

void state_color_space(still *s, const color_space *space, description_change change,
                       bool is_neutral)
{
    metadata *m = &s->metadata;
    const bool was_grey = s->storage.model == MODEL_GREY;
    if (change == DESCRIPTION_KEPT && m->color.is_narrow_range) /* outputs have the full range */
        change = DESCRIPTION_MOVED;
    /* Only an RGB profile can state HDR. */
    const bool grey =
        was_grey && is_neutral && (change == DESCRIPTION_KEPT || !color_space_is_hdr(space));
    s->storage.model = grey ? MODEL_GREY : MODEL_RGB;
    if (change == DESCRIPTION_KEPT && (grey == was_grey || !m->icc.size))
        return;
    if (change == DESCRIPTION_REPLACED)
        forget_color_space(m, is_srgb(space));
    else if (change == DESCRIPTION_MOVED && m->color.has_code_points &&
             (!m->color.is_nclx || color_space_is_hdr(space)))
        m->icc.size = 0; /* it was only a fall-back */
    if (change != DESCRIPTION_KEPT)
        set_code_points(&m->color, space);

    buffer made = change == DESCRIPTION_REPLACED ? icc_from_formula(space) : (buffer){0};
    const span profile = made.size ? span_of(&made) : m->icc.size ? span_of(&m->icc) : space->icc;
    buffer_replace(&m->icc, grey ? icc_as_grey(profile) : icc_as_rgb(profile));
    m->icc.failed |= made.failed;
    buffer_free(&made);
}
