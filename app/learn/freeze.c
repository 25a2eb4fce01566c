#include "learn/freeze.h"

#include <math.h>

#include <lutgrade/learn.h>

#include "lut/colours.h"
#include "system/output.h"
#include "video/video.h"

typedef struct freezing {
    const options *options;
    const lg_look *look;
    lg_look *frozen;
    local_part *lost;
    bool ok;
    lg_error *error;
} freezing;

bool has_model(const options *o)
{
    for (int i = 0; i < o->look.count; i++)
        if (o->look.steps[i].is_model)
            return true;
    return false;
}

static local_part compare(const colour_list *a, const colour_list *b)
{
    local_part part = {0};
    for (size_t i = 0; i < 3 * a->count; i++) {
        const double x = fmin(fmax(a->rgb[i / 3][i % 3], 0), 1);
        const double gap = 255 * fabs(x - fmin(fmax(b->rgb[i / 3][i % 3], 0), 1));
        part.worst = fmax(part.worst, gap);
        part.mean += gap / (3 * (double)a->count);
    }
    return part;
}

static bool freeze_for(freezing *f, const picture *p)
{
    colour_list whole = {0}, global = {0};
    const bool ok = lg_look_freeze(f->look, &p->format, &p->image, &f->frozen, f->error) == LG_OK &&
                    colours_from_picture(&whole, p, f->error) &&
                    colours_from_picture(&global, p, f->error) &&
                    colours_grade_picture(&whole, p->image.width, f->look, f->options, f->error) &&
                    colours_grade(&global, f->frozen, f->options, f->error);
    if (ok)
        *f->lost = compare(&whole, &global);
    colours_free(&whole);
    colours_free(&global);
    return ok;
}

static bool freeze_for_frame(void *context, const video_frame *frame)
{
    freezing *f = context;
    f->ok = freeze_for(f, &frame->picture);
    return false;
}

bool freeze_look(lg_look **look, const options *o, local_part *lost, lg_error *error)
{
    const char *path = o->learn.from;
    freezing f = {o, *look, .lost = lost, .error = error};
    picture photo;
    if (!output_check(o, (char *[]){(char *)path}, 1, error))
        return false;
    if (picture_type_of_file(path) == PICTURE_NONE) {
        set_error(error, "%s: it has no frame at %g s", path, o->lut.at);
        video_read_frames(o, path, o->lut.at, freeze_for_frame, &f, error);
    } else if (picture_read(&photo, path, 0, error)) {
        f.ok = freeze_for(&f, &photo);
        picture_free(&photo);
    }
    lg_look_destroy(f.ok ? *look : f.frozen);
    *look = f.ok ? f.frozen : *look;
    return f.ok;
}
