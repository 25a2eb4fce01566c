#include "draw/draw.h"

#include <math.h>

#include "cli/report.h"
#include "video/video.h"

/* Adds one stored row into the thumbnail, wherever the orientation puts it. Counts go in `weights`.
 */
static void add_row(thumbnail *t, const picture *p, int y, const colour_list *row,
                    colour_list *weights)
{
    const int turn = p->orientation;
    const bool mirrored = turn == 2 || turn == 3 || turn == 6 || turn == 7,
               flipped = turn == 3 || turn == 4 || turn == 7 || turn == 8;
    for (int x = 0; x < p->image.width; x++) {
        const double across = (x + 0.5) / p->image.width, down = (y + 0.5) / p->image.height;
        const double u = turn > 4 ? down : across, v = turn > 4 ? across : down;
        const size_t at = (size_t)((flipped ? 1 - v : v) * t->height) * t->width +
                          (size_t)((mirrored ? 1 - u : u) * t->width);
        for (int c = 0; c < 3; c++)
            t->pixels.rgb[at][c] += row->rgb[x][c];
        weights->rgb[at][0]++;
    }
}

/* Averages, a row at a time, so that a large photo is never held in floats. */
static bool shrink(thumbnail *t, const picture *p, double aspect, int side, lg_error *error)
{
    const double width = p->image.width * fmin(aspect, 1),
                 height = p->image.height / fmax(aspect, 1);
    const double scale = fmin(side / fmax(width, height), 1);
    t->width = (int)fmax(round((p->orientation > 4 ? height : width) * scale), 1);
    t->height = (int)fmax(round((p->orientation > 4 ? width : height) * scale), 1);

    colour_list weights = {0}, row = {0};
    const size_t count = (size_t)t->width * t->height;
    bool ok = colours_create(&t->pixels, count, error) && colours_create(&weights, count, error);
    for (int y = 0; ok && y < p->image.height; y++) {
        picture line = *p;
        line.image.height = 1;
        line.image.planes[0] = (char *)p->image.planes[0] + y * p->image.strides[0];
        ok = colours_from_picture(&row, &line, error);
        if (ok)
            add_row(t, p, y, &row, &weights);
        colours_free(&row);
    }
    for (size_t i = 0; ok && i < 3 * count; i++)
        t->pixels.rgb[i / 3][i % 3] /= fmaxf(weights.rgb[i / 3][0], 1);
    colours_free(&weights);
    if (!ok)
        colours_free(&t->pixels);
    return ok;
}

typedef struct request {
    thumbnail *thumbnail;
    int side;
    bool ok;
    lg_error *error;
} request;

static bool take_first_frame(void *context, const video_frame *frame)
{
    request *r = context;
    r->ok = shrink(r->thumbnail, &frame->picture, frame->aspect, r->side, r->error);
    return false;
}

bool thumbnail_load(thumbnail *t, const char *path, int side, const options *o, lg_error *error)
{
    *t = (thumbnail){0};
    if (picture_type_of_file(path) == PICTURE_NONE) {
        request r = {t, side, false, error};
        set_error(error, "%s has no frame there", path);
        return video_read_frames(o, path, o->lut.at, take_first_frame, &r, error) && r.ok;
    }
    picture p;
    if (!picture_read(&p, path, 3 * side, error))
        return false;
    const bool ok = shrink(t, &p, 1, side, error);
    picture_free(&p);
    return ok;
}
