/* Reduces a picture and its edit to one grid, over the part that both show. */
#include "learn/example.h"

#include <math.h>
#include <stdlib.h>

#include "align/thumbnail.h"
#include "base/error.h"
#include "base/sized.h"
#include "color/space.h"
#include "learn.h"

typedef struct picture {
    const lg_format *format;
    const lg_image *image;
} picture;

static lg_status line_up(const picture pictures[2], lg_overlap *overlap, lg_error *error)
{
    lg_raster small[2] = {0};
    lg_status status = LG_OK;
    for (int i = 0; i < 2 && status == LG_OK; i++)
        status = lg_thumbnail_reduce(&small[i], pictures[i].format, pictures[i].image, 1, error);
    if (status == LG_OK)
        status = lg_align((const lg_raster *[]){&small[0], &small[1]}, NULL, overlap, error);
    lg_raster_free(&small[0]);
    lg_raster_free(&small[1]);
    if (status == LG_OK && overlap->similarity < LG_LEAST_SIMILARITY)
        return lg_fail(error, LG_ERROR_DATA,
                       "they do not line up (their edges agree by %d%%, and %d%% is needed): is "
                       "the edit of another picture?",
                       (int)(100 * lg_max(overlap->similarity, 0)),
                       (int)(100 * LG_LEAST_SIMILARITY + 0.5f));
    return status;
}

/* The pixels along the shorter side of a part of a picture. */
static double shorter_side(const lg_image *image, const lg_transform *part)
{
    return fmin(hypot(part->across.x * image->width, part->across.y * image->height),
                hypot(part->down.x * image->width, part->down.y * image->height));
}

/* A whole picture is reduced to the grid at once, which is exact. A part is warped from a copy that
 * is twice as fine, so that interpolation blurs it little. */
static lg_status resample(lg_pixel *to, int side, const picture *from, const lg_transform *part,
                          bool is_whole, lg_error *error)
{
    const double samples = is_whole ? side : 2 * side;
    const int width = (int)lround(samples / hypot(part->across.x, part->down.x));
    const int height = (int)lround(samples / hypot(part->across.y, part->down.y));
    float *plane = malloc(sizeof *plane * side * side);
    if (!plane)
        return lg_fail_memory(error);
    lg_raster copy;
    const lg_status status =
        lg_raster_create(&copy, width, height, from->format, from->image, error);
    for (int c = 0; c < 3 && status == LG_OK; c++) {
        lg_raster_warp(plane, side, side, &copy, c, part);
        for (int i = 0; i < side * side; i++)
            to[i].rgb[c] = lg_example_code(plane[i]);
    }
    lg_raster_free(&copy);
    free(plane);
    return status;
}

lg_example *lg_example_allocate(int side, bool has_edit)
{
    lg_example *e = calloc(1, sizeof *e + sizeof(lg_pixel) * side * side * (1 + has_edit));
    if (!e)
        return NULL;
    e->side = side;
    e->space.struct_size = sizeof e->space;
    (void)lg_color_space_from_name("srgb", &e->space, NULL);
    e->after = has_edit ? e->before + side * side : NULL;
    return e;
}

lg_status lg_example_create(const lg_example_source *theirs, lg_example **example, lg_error *error)
{
    LG_CLEAR_OUTPUT(example, error);
    lg_example_source source;
    LG_TRY(lg_sized_read(&source, sizeof source, theirs, "lg_example_source", error));
    LG_REQUIRE(source.before, error);
    int side = source.side ? source.side : LG_SHARP_SIDE;
    if (side < 1 || side > LG_MAX_EXAMPLE_SIDE)
        return lg_fail(error, LG_ERROR_LIMIT, "an example has from 1 to %d samples a side, not %d",
                       LG_MAX_EXAMPLE_SIDE, side);
    const picture pictures[2] = {{source.before_format, source.before},
                                 {source.after_format, source.after}};
    const int count = source.after ? 2 : 1;
    lg_overlap overlap = {.parts = {LG_WHOLE_PICTURE}};
    LG_TRY(source.after ? line_up(pictures, &overlap, error)
                        : lg_raster_check_size(source.before, error));
    for (int i = 0; i < count; i++)
        side = (int)fmin(side, shorter_side(pictures[i].image, &overlap.parts[i]));

    lg_example *e = lg_example_allocate(side, source.after);
    if (!e)
        return lg_fail_memory(error);
    lg_status status = source.space ? lg_color_space_read(source.space, &e->space, error) : LG_OK;
    for (int i = 0; i < count && status == LG_OK; i++)
        status = resample(i ? e->after : e->before, side, &pictures[i], &overlap.parts[i],
                          overlap.orientation >= 0, error);
    if (status == LG_OK)
        *example = e;
    else
        free(e);
    return status;
}

void lg_example_destroy(lg_example *example)
{
    free(example);
}

lg_status lg_examples_check(lg_example *const *examples, int count, bool *edited, lg_error *error)
{
    if (!examples || count < 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "there are no examples to learn from");
    if (count > LG_MAX_EXAMPLES)
        return lg_fail(error, LG_ERROR_LIMIT, "there are %d examples; the limit is %d", count,
                       LG_MAX_EXAMPLES);
    for (int i = 0; i < count; i++) {
        if (!examples[i])
            return lg_fail(error, LG_ERROR_ARGUMENT, "example %d is NULL", i);
        if (!examples[i]->after != !examples[0]->after)
            return lg_fail(error, LG_ERROR_ARGUMENT, "only some of the examples have an edit");
    }
    *edited = examples[0]->after != NULL;
    return LG_OK;
}
