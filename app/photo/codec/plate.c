#include "photo/codec/plate.h"

#include "photo/metadata/exif.h"

bool still_prepare_plate(still *s, lg_error *error)
{
    metadata *m = &s->metadata;
    if (m->native.size)
        return true;
    s->picture.orientation = exif_orientation(span_of(&m->exif));
    buffer bare = exif_minimal(s->picture.orientation, true);
    if (m->exif.size > bare.size || m->xmp.size)
        note_loss(&s->lost, "%s has no place for its EXIF or XMP, which is dropped",
                  s->format->noun);
    buffer_free(&bare);
    note_loss_of_texts(s);
    if (is_on_its_side(s->picture.orientation) && m->pixel_aspect > 0)
        m->pixel_aspect = 1 / m->pixel_aspect;
    return picture_turn_upright(&s->picture, error);
}
