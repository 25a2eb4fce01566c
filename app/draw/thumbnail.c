#include "draw/draw.h"

#include <math.h>
#include <string.h>

/* What shows through transparent pixels. */
#define GROUND 0.5f

/* Adds one stored row of RGBA floats into the thumbnail, wherever the orientation puts it. Counts
 * go in `weights`. */
static void add_row(thumbnail *t, const picture *p, int y, const float *row, color_list *weights)
{
    const int turn = p->orientation;
    const bool mirrored = turn == 2 || turn == 3 || turn == 6 || turn == 7,
               flipped = turn == 3 || turn == 4 || turn == 7 || turn == 8;
    for (int x = 0; x < p->image.width; x++) {
        const double across = (x + 0.5) / p->image.width, down = (y + 0.5) / p->image.height;
        const double u = turn > 4 ? down : across, v = turn > 4 ? across : down;
        const size_t at = (size_t)((flipped ? 1 - v : v) * t->height) * t->width +
                          (size_t)((mirrored ? 1 - u : u) * t->width);
        const float *rgba = row + 4 * x;
        for (int c = 0; c < 3; c++)
            t->pixels.rgb[at][c] += rgba[3] * rgba[c] + (1 - rgba[3]) * GROUND;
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

    const lg_format floats = rgb_format(LG_SAMPLE_F32, true);
    color_list weights = {0};
    picture row = {0};
    const size_t count = (size_t)t->width * t->height;
    bool ok = colors_create(&t->pixels, count, error) && colors_create(&weights, count, error) &&
              picture_create(&row, &floats, p->image.width, 1, error);
    for (int y = 0; ok && y < p->image.height; y++) {
        picture line = *p;
        line.image = image_rows(&p->image, &p->format, y, 1);
        ok = picture_convert(&line, &row, error);
        if (ok)
            add_row(t, p, y, row.image.planes[0], &weights);
    }
    picture_free(&row);
    for (size_t i = 0; ok && i < 3 * count; i++)
        t->pixels.rgb[i / 3][i % 3] /= fmaxf(weights.rgb[i / 3][0], 1);
    colors_free(&weights);

    return ok;
}

typedef struct thumbnail_request {
    thumbnail *thumbnail;

    int side;
} thumbnail_request;

static bool make_thumbnail(void *context, const picture *p, const look_input *input, double aspect,
                           lg_error *error)
{
    const thumbnail_request *r = context;
    thumbnail *t = r->thumbnail;
    buffer_add(&t->profile, input->space.icc);
    snprintf(t->reel, sizeof t->reel, "%s", input->reel ? input->reel : "");
    t->input = *input;
    t->input.space.icc = span_of(&t->profile);
    t->input.reel = t->reel;
    t->input.output = OUTPUT_SRGB;
    return t->profile.failed ? fail(error, "out of memory") : shrink(t, p, aspect, r->side, error);
}

bool thumbnail_load(thumbnail *t, run *r, const picture_source *source, int side, lg_error *error)
{
    *t = (thumbnail){0};
    return visit_one_picture(r, source, 3 * side, make_thumbnail, &(thumbnail_request){t, side},
                             error);
}

void thumbnail_free(thumbnail *t)
{
    colors_free(&t->pixels);
    buffer_free(&t->profile);
}

static bool graded_copy(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                        const look_input *input, const reporter *messages, lg_error *error)
{
    resolved_look resolved;
    lg_error why;
    bool ok = (look_resolve(l, input, &resolved, &why) ||
               fail(error, "%s: %s", input->path, why.message)) &&
              colors_create(copy, t->pixels.count, error);
    if (ok) {
        memcpy(copy->rgb, t->pixels.rgb, copy->count * sizeof *copy->rgb);
        ok = colors_render(copy, t->width, r, &resolved, error);
    }
    if (ok && messages)
        resolved_look_report(&resolved, input->path, messages);
    resolved_look_free(&resolved);
    return ok;
}

bool thumbnail_graded(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                      const reporter *messages, lg_error *error)
{
    return graded_copy(copy, r, t, l, &t->input, messages, error);
}

bool thumbnail_ungraded(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                        lg_error *error)
{
    const look_settings settings = {.in_spaces = l->settings->in_spaces};
    look_input input = t->input;
    input.output = OUTPUT_PLAIN_SDR;
    return graded_copy(copy, r, t, &(loaded_look){.settings = &settings}, &input, NULL, error);
}
