#include "photo/attachments.h"

#include <errno.h>

#include "photo/codec/color.h"
#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/previews.h"

/* Depth maps and masks are left as they are. They are grey, even if stored in three channels. */
static bool is_map(const attachment *a, const still *attached, const still *main)
{
    return a->kind != ATTACHED_PREVIEW && main->storage.model != MODEL_GREY &&
           picture_is_neutral(&attached->picture);
}

static bool grade_picture(attachment *a, const still *main, run *r, const resolved_look *look)
{
    const decode_options how = {.keep_planes = a->kind == ATTACHED_PREVIEW};
    still s;
    lg_error ignored;
    bool ok = still_decode(&s, &jpeg_format, span_of(&a->content), how, &ignored);
    if (ok && !is_map(a, &s, main)) {
        metadata_drop_attachments(&s.metadata, true);
        grade_previews(&s, r, look);
        state_color_space(&s, &look->output,
                          look->retagged ? DESCRIPTION_REPLACED : DESCRIPTION_KEPT, false);
        a->content.size = 0;
        ok = render_once(r, look, &s.picture, &s.picture, &ignored) &&
             still_encode(&s, &a->content, &ignored);
    }
    still_free(&s);
    return ok;
}

bool grade_attachments(job *j, still *s, const resolved_look *look, clip_grader *grade_clip)
{
    bool is_index_whole = true;
    attachment *a;
    for (size_t i = 0; (a = metadata_attachment(&s->metadata, i)); i++) {
        if (a->kind == ATTACHED_CLIP && !grade_clip(j, &a->content))
            return false;
        errno = 0;
        if (a->kind == ATTACHED_CLIP || a->kind == ATTACHED_DATA ||
            grade_picture(a, s, j->run, look))
            continue;
        if (errno == ENOMEM)
            return job_fail_memory(j);
        note_loss(&s->lost, LOSS_OF_DAMAGED_PICTURES);
        a->content.size = 0;
        is_index_whole &= !a->is_indexed;
    }
    if (!is_index_whole)
        metadata_drop_attachments(&s->metadata, false);
    return true;
}
