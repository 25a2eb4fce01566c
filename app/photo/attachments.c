#include "photo/attachments.h"

#include <errno.h>

#include "photo/codec/color.h"
#include "photo/codec/strip.h"
#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/previews.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/xmp.h"

/* Depth maps and masks that do not say what they are. They are grey, even in three channels. */
static bool looks_like_map(const attachment *a, const still *attached, const still *main)
{
    return a->kind != ATTACHED_PREVIEW && main->storage.model != MODEL_GREY &&
           picture_is_neutral(&attached->picture);
}

/* A map is not coded again, so its metadata is edited where it lies. */
static void erase_location(buffer *jpeg)
{
    buffer kept = {0}, xmp = {0};
    buffer_add_number(&kept, 0xff00 | MARKER_SOI, 2, BIG);
    span rest = span_of(jpeg);
    segment s = {0};
    while (segment_next(&rest, &s) && s.marker != MARKER_SOS) {
        if (s.marker == MARKER_APP1 && span_take(&s.body, XMP_SIGNATURE)) {
            xmp.size = 0;
            buffer_add(&xmp, s.body);
            xmp_erase(&xmp, XMP_LOCATION);
            add_segments(&kept, MARKER_APP1, XMP_SIGNATURE, span_of(&xmp));
        } else if (s.marker != MARKER_APP1 && s.marker != MARKER_APP13) {
            buffer_add(&kept, s.whole);
        }
    }
    buffer_add(&kept, s.whole);
    buffer_add(&kept, rest);
    kept.failed |= xmp.failed;
    buffer_free(&xmp);
    buffer_replace(jpeg, kept);
}

/* A map is decoded only so that damage shows. */
static bool grade_picture(attachment *a, const still *main, run *r, const resolved_look *look,
                          unsigned strip)
{
    const bool is_map = a->kind == ATTACHED_GAIN_MAP || a->kind == ATTACHED_MAP;
    const decode_options how = {.keep_planes = a->kind == ATTACHED_PREVIEW, .least_side = is_map};
    still s;
    lg_error ignored;
    bool ok = still_decode(&s, &jpeg_format, span_of(&a->content), how, &ignored);
    if (ok && !is_map && !looks_like_map(a, &s, main)) {
        metadata_drop_attachments(&s.metadata, true);
        still_strip(&s, strip | STRIP_GAIN_MAP);
        grade_previews(&s, r, look);
        state_color_space(&s, &look->output,
                          look->retagged ? DESCRIPTION_REPLACED : DESCRIPTION_KEPT, false);
        a->content.size = 0;
        ok = render_once(r, look, &s.picture, &s.picture, &ignored) &&
             still_encode(&s, &a->content, &ignored);
    } else if (ok && strip & STRIP_LOCATION) {
        erase_location(&a->content);
    }
    still_free(&s);
    return ok;
}

bool grade_attachments(job *j, still *s, const resolved_look *look, unsigned strip,
                       clip_grader *grade_clip)
{
    const bool had_gain_map = s->metadata.has_gain_map;
    bool is_index_whole = true;
    attachment *a;
    for (size_t i = 0; (a = metadata_attachment(&s->metadata, i)); i++) {
        if (a->kind == ATTACHED_CLIP && !grade_clip(j, strip, &a->content))
            return false;
        errno = 0;
        if (a->kind == ATTACHED_CLIP || a->kind == ATTACHED_DATA ||
            grade_picture(a, s, j->run, look, strip))
            continue;
        if (errno == ENOMEM)
            return job_fail_memory(j);
        note_loss(&s->lost, LOSS_OF_DAMAGED_PICTURES);
        a->content.size = 0;
        is_index_whole &= !a->is_indexed;
    }
    if (!is_index_whole)
        metadata_drop_attachments(&s->metadata, false);
    if (had_gain_map && !s->metadata.has_gain_map) {
        note_loss(&s->lost, LOSS_OF_DAMAGED_GAIN_MAP);
        still_strip(s, STRIP_GAIN_MAP);
    }
    return true;
}
