/* Reduces a picture and its edit to one grid, and checks that they show the same thing. */
#include "learn/example.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "learn.h"
#include "look/look.h"
#include "plan/plan.h"

enum {
    BAND_ROWS = 4, /* splits no chroma sample */
    EDGE_SIDE = 128
};

#define MIN_SIMILARITY 0.55f

/* Finds which of `side` cells pixel i of `length` begins in. Returns the share of that cell that
 * the pixel covers; the rest of the pixel lies in the next cell. */
static float share_of_cell(int i, int length, int side, int *cell)
{
    *cell = (int)((int64_t)i * side / length);
    const int64_t room = (int64_t)(*cell + 1) * length - (int64_t)i * side;
    return (float)(room < side ? room : side) / (float)length;
}

typedef struct reduction {
    int width, height, side;
    float *sums;   /* [side + 1, side + 1, 3] */
    float *line;   /* [side + 1, 3] */
    float *band;   /* [BAND_ROWS, width, 3] */
    float *shares; /* [width] */
    int *cells;    /* [width] */
} reduction;

static void add_row(const reduction *r, const float *row, int y)
{
    const int pitch = 3 * (r->side + 1);
    const float across = (float)r->side / (float)r->width, down = (float)r->side / (float)r->height;
    memset(r->line, 0, pitch * sizeof *r->line);
    for (int x = 0; x < r->width; x++) {
        float *cell = r->line + 3 * r->cells[x];
        for (int c = 0; c < 3; c++) {
            const float value = lg_saturate(row[3 * x + c]);
            cell[c] += r->shares[x] * value;
            cell[3 + c] += (across - r->shares[x]) * value;
        }
    }
    int cell;
    const float share = share_of_cell(y, r->height, r->side, &cell);
    for (int i = 0; i < pitch; i++) {
        r->sums[cell * pitch + i] += share * r->line[i];
        r->sums[(cell + 1) * pitch + i] += (down - share) * r->line[i];
    }
}

static lg_status add_rows(const reduction *r, const lg_plan *plan, const lg_image *image,
                          lg_error *error)
{
    const lg_coding *coding = &plan->program.in;
    for (int x = 0; x < r->width; x++)
        r->shares[x] = share_of_cell(x, r->width, r->side, &r->cells[x]);
    for (int top = 0; top < r->height; top += BAND_ROWS) {
        lg_image from = *image;
        from.height = r->height - top < BAND_ROWS ? r->height - top : BAND_ROWS;
        for (int p = 0; top && p < coding->plane_count; p++)
            from.planes[p] =
                (char *)from.planes[p] + (top >> coding->planes[p].shift_y) * from.strides[p];
        const lg_image to = {r->width, from.height, {r->band}, {sizeof(float[3]) * r->width}};
        LG_TRY(lg_plan_apply(plan, &from, &to, NULL, error));
        for (int y = 0; y < from.height; y++)
            add_row(r, r->band + 3 * y * r->width, top + y);
    }
    return LG_OK;
}

/* Each pixel of `to` becomes the mean of the area that it covers. */
static lg_status reduce(lg_pixel *to, int side, const lg_format *format, const lg_image *image,
                        lg_error *error)
{
    const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    lg_plan *plan;
    LG_TRY(lg_plan_create(&(lg_look){0}, format, &floats, NULL, &plan, error));
    const size_t pitch = 3 * (side + 1), width = image->width;
    reduction r = {image->width, image->height, side,
                   .sums = calloc(pitch * (side + 2) + width * (3 * BAND_ROWS + 1), sizeof(float)),
                   .cells = malloc(width * sizeof(int))};
    lg_status status = r.sums && r.cells ? LG_OK : lg_fail_memory(error);
    if (status == LG_OK) {
        r.line = r.sums + pitch * (side + 1);
        r.band = r.line + pitch;
        r.shares = r.band + 3 * BAND_ROWS * width;
        status = add_rows(&r, plan, image, error);
    }
    for (int i = 0; status == LG_OK && i < side * side; i++) {
        const float *mean = r.sums + i / side * pitch + i % side * 3;
        for (int c = 0; c < 3; c++)
            to[i].rgb[c] = (uint16_t)(lg_saturate(mean[c]) * LG_EXAMPLE_WHITE + 0.5f);
    }
    free(r.sums);
    free(r.cells);
    lg_plan_destroy(plan);
    return status;
}

/* The brightness gradient across a block of `step` pixels, with its angle doubled and its length
 * compressed. A grade may change the strength or the sign of an edge, but not its direction. */
static void find_edge(const lg_pixel *pixels, int side, int orientation, int x, int y, int step,
                      double edge[2])
{
    double across = 0, down = 0;
    for (int j = 0; j < 2 * step; j++) {
        for (int i = 0; i < 2 * step; i++) {
            const uint16_t *rgb = pixels[lg_oriented_index(x + i, y + j, side, orientation)].rgb;
            const int level = rgb[0] + 2 * rgb[1] + rgb[2];
            across += i < step ? -level : level;
            down += j < step ? -level : level;
        }
    }
    const double noise = 4 * LG_EXAMPLE_WHITE / 255 * step * step;
    const double square = across * across + down * down + noise * noise;
    const double scale = 1 / sqrt(square * sqrt(square) * noise);
    edge[0] = (across * across - down * down) * scale;
    edge[1] = 2 * across * down * scale;
}

/* The correlation of the two pictures' edge directions: 1 if they match, about 0 if unrelated. */
static float similarity(const lg_example *e, const lg_pixel *after, int orientation)
{
    const int step = (e->side + EDGE_SIDE - 1) / EDGE_SIDE;
    double both = 1, first = 1, second = 1; /* so that pictures with no edges agree */
    for (int y = 0; y + 2 * step <= e->side; y += step) {
        for (int x = 0; x + 2 * step <= e->side; x += step) {
            double a[2], b[2];
            find_edge(e->before, e->side, 0, x, y, step, a);
            find_edge(after, e->side, orientation, x, y, step, b);
            both += a[0] * b[0] + a[1] * b[1];
            first += a[0] * a[0] + a[1] * a[1];
            second += b[0] * b[0] + b[1] * b[1];
        }
    }
    return (float)(both / sqrt(first * second));
}

/* Stripes and horizons match in several orientations, so a good match does not end the search. */
static lg_status line_up(lg_example *e, const lg_pixel *after, lg_error *error)
{
    int best_orientation = 0;
    float best = similarity(e, after, 0);
    for (int orientation = 1; orientation < 8 && best < 0.995f; orientation++) {
        const float turned = similarity(e, after, orientation);
        if (1 - turned < 0.8f * (1 - best)) {
            best = turned;
            best_orientation = orientation;
        }
    }
    if (best < MIN_SIMILARITY)
        return lg_fail(error, LG_ERROR_DATA,
                       "they do not line up (their edges agree by %d%%, and %d%% is needed): is "
                       "the edit cropped, or of another picture?",
                       (int)(100 * lg_max(best, 0)), (int)(100 * MIN_SIMILARITY + 0.5f));
    for (int i = 0; i < e->side * e->side; i++)
        e->after[i] = after[lg_oriented_index(i % e->side, i / e->side, e->side, best_orientation)];
    return LG_OK;
}

static lg_status add_edit(lg_example *e, const lg_example_source *source, lg_error *error)
{
    lg_pixel *after = calloc((size_t)e->side * e->side, sizeof *after);
    if (!after)
        return lg_fail_memory(error);
    e->after = e->before + e->side * e->side;
    lg_status status = reduce(after, e->side, source->after_format, source->after, error);
    if (status == LG_OK)
        status = line_up(e, after, error);
    free(after);
    return status;
}

/* Lowers `side` to the picture's own. */
static lg_status fit_within(const lg_image *image, int *side, lg_error *error)
{
    if (image->width < 1 || image->height < 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "an example cannot be %dx%d", image->width,
                       image->height);
    if (image->width > LG_MAX_IMAGE_SIDE || image->height > LG_MAX_IMAGE_SIDE)
        return lg_fail(error, LG_ERROR_LIMIT, "the picture is %dx%d; the limit is %d a side",
                       image->width, image->height, LG_MAX_IMAGE_SIDE);
    *side = image->width < *side ? image->width : *side;
    *side = image->height < *side ? image->height : *side;
    return LG_OK;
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
    LG_TRY(fit_within(source.before, &side, error));
    if (source.after)
        LG_TRY(fit_within(source.after, &side, error));

    lg_example *e = calloc(1, sizeof *e + sizeof(lg_pixel) * side * side * (source.after ? 2 : 1));
    if (!e)
        return lg_fail_memory(error);
    e->side = side;
    lg_status status = reduce(e->before, side, source.before_format, source.before, error);
    if (status == LG_OK && source.after)
        status = add_edit(e, &source, error);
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
