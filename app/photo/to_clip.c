#include "photo/to_clip.h"

#include "base/file.h"
#include "photo/codec/still.h"
#include "photo/formats.h"

/* In full, since a header need not show how CMYK or a palette will come out. */
static bool load_upright(still *s, const char *path, run *r, lg_error *why)
{
    buffer file = {0};
    bool ok = load_file(path, SIZE_MAX, &file, why) &&
              photo_decode(s, span_of(&file), (decode_options){.run = r}, why);
    buffer_free(&file);
    if (ok && is_on_its_side(s->picture.orientation) && s->metadata.pixel_aspect > 0)
        s->metadata.pixel_aspect = 1 / s->metadata.pixel_aspect;
    return ok && picture_turn_upright(&s->picture, why);
}

static int depth_of(const still *s)
{
    return s->storage.depth > 8 ? s->storage.depth : 8;
}

bool photo_describe_frame(frame_view *first, const char *path, lg_error *error)
{
    still s = {0};
    lg_error why;
    *first = (frame_view){0};
    const bool ok = load_upright(&s, path, NULL, &why) || fail(error, "%s: %s", path, why.message);
    if (ok) {
        picture *p = &s.picture;
        const bool alpha = has_alpha(&p->format) && !s.storage.alpha_is_data;
        *first = (frame_view){
            {rgb_format(p->format.sample, alpha),
             {.width = p->image.width, .height = p->image.height},
             .orientation = 1,
             .space = p->space,
             .profile = p->profile},
            {MEDIUM_CLIP, .is_float = is_float(&p->format), .is_plate = s.format->is_plate},
            depth_of(&s),
            s.metadata.pixel_aspect > 0 ? s.metadata.pixel_aspect : 1,
            s.metadata.timecode};
        p->profile = (buffer){0};
    }
    still_free(&s);
    return ok;
}

static bool is_like_first(const still *s, const frame_view *first, lg_error *why)
{
    const picture *p = &s->picture, *model = &first->picture;
    if (p->image.width != model->image.width || p->image.height != model->image.height)
        return fail(why, "it is %dx%d, and the first frame is %dx%d", p->image.width,
                    p->image.height, model->image.width, model->image.height);
    if (!color_spaces_equal(&p->space, &model->space))
        return fail(why, "it is %s, and the first frame is %s", color_space_label(&p->space).text,
                    color_space_label(&model->space).text);
    if (!is_float(&model->format) && (is_float(&p->format) || depth_of(s) > first->depth))
        return fail(why, "it has more bits than the first frame");
    return has_alpha(&model->format) || s->storage.alpha_is_data || picture_is_opaque(p) ||
           fail(why, "it has transparency, and the first frame has none");
}

bool photo_read_frame(job *clip, const frame_view *first, const char *path, const picture *into,
                      lg_error *error)
{
    still s = {0};
    lg_error why;
    const bool ok = (load_upright(&s, path, clip->run, &why) && is_like_first(&s, first, &why) &&
                     picture_convert(&s.picture, into, &why)) ||
                    fail(error, "%s: %s", path, why.message);
    for (int i = 0; ok && i < s.lost.count; i++)
        job_warn(clip, "%s", s.lost.messages[i]);
    still_free(&s);
    return ok;
}
