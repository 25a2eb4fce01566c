#include <math.h>
#include <string.h>

#include "photo/heif/geometry.h"
#include "photo/heif/pictures.h"
#include "photo/heif/planes.h"

#define DAMAGED "its picture is damaged"

/* A picture that is not a grid counts as a grid of one. */
typedef struct grid {
    const item *item;
    const item_link *tiles; /* NULL for a grid of one */
    int columns, rows;
    uint64_t width, height, tile_width, tile_height;
    coding coding;
} grid;

typedef struct decoder {
    const heif_codec *codec;
    const item_list *list;
    run *run;
    grid color, alpha;     /* alpha.item is NULL if it has none */
    bool tiles_have_alpha; /* each its own, as early writers of AVIF did it */

    picture planes;
    code_points stated; /* by the first coded tile */
} decoder;

static const item *find_alpha(const item_list *list, const item *of)
{
    const item_link *link;
    for (size_t i = 0; (link = link_at(list, i)); i++) {
        const item *it = link->to == of->id && strcmp(link->type, "auxl") == 0
                             ? item_find(list, link->from)
                             : NULL;
        if (it && item_is_alpha(it))
            return it;
    }
    return NULL;
}

static const item *tile_at(const decoder *d, const grid *g, int index)
{
    const item *it = g->tiles ? item_find(d->list, g->tiles[index].to) : g->item;
    return it && g == &d->alpha && d->tiles_have_alpha ? find_alpha(d->list, it) : it;
}

static span configuration_of(const decoder *d, const item *it)
{
    return item_property_after(it, d->codec->configuration_type, LITERAL(""));
}

static bool check_item(const decoder *d, const item *it, bool is_coded, lg_error *error)
{
    const span known =
        LITERAL("hvcC av1C ispe pixi colr auxC pasp clap irot imir a1op lsel clli mdcv");
    if (!it || !it->data.size)
        return fail(error, "a part of its picture is missing");
    if (it->is_unreadable)
        return fail(error, "its picture is encrypted, or lies in another file");
    if (is_coded && !item_is(it, d->codec->item_type))
        return fail(error,
                    "its picture is of the kind \"%s\", not %s, which lutgrade does not read",
                    it->type, d->codec->name);
    for (const item_property *p = it->properties; p < it->properties + it->property_count; p++)
        if (p->is_essential && span_find(known, p->box.type) == known.size)
            return fail(error,
                        "its picture depends on a property \"%.4s\", which lutgrade does not know",
                        (const char *)p->box.type.data);
    return !is_coded || !d->codec->is_whole ||
           d->codec->is_whole(configuration_of(d, it), it->data) || fail(error, DAMAGED);
}

/* A grid's data is a version, a flag for long sizes, its rows and columns less one, and its size.
 */
static bool read_grid(const decoder *d, const item *it, grid *g, lg_error *error)
{
    *g = (grid){it, .columns = 1, .rows = 1};
    if (item_is(it, "grid")) {
        const int bytes = span_number(it->data, 1, 1, BIG) & 1 ? 4 : 2;
        size_t count;
        g->tiles = item_links(d->list, it->id, "dimg", &count);
        g->rows = (int)span_number(it->data, 2, 1, BIG) + 1;
        g->columns = (int)span_number(it->data, 3, 1, BIG) + 1;
        g->width = span_number(it->data, 4, bytes, BIG);
        g->height = span_number(it->data, 4 + bytes, bytes, BIG);
        if (!check_item(d, it, false, error))
            return false;
        if (count != (size_t)g->rows * g->columns || count > MOST_ITEMS)
            return fail(error, "a part of its picture is missing");
    }
    for (int i = 0; i < g->rows * g->columns; i++)
        if (!check_item(d, tile_at(d, g, i), true, error))
            return false;
    const item *first = tile_at(d, g, 0);
    item_size(first, &g->tile_width, &g->tile_height);
    if (!g->tile_width && g == &d->alpha) {
        g->tile_width = d->color.tile_width;
        g->tile_height = d->color.tile_height;
    }
    g->width = g->tiles ? g->width : g->tile_width;
    g->height = g->tiles ? g->height : g->tile_height;
    if (!check_picture_size(g->width, g->height, error) ||
        !check_picture_size(g->tile_width, g->tile_height, error))
        return false;
    return (d->codec->read_coding(configuration_of(d, first), &g->coding) &&
            g->columns * g->tile_width >= g->width && g->rows * g->tile_height >= g->height) ||
           fail(error, DAMAGED);
}

static int count_threads(const decoder *d)
{
    return d->run ? d->run->settings.threads : 1;
}

static bool decode_tile(const decoder *d, const grid *g, int index, tile_visitor *visit,
                        void *context, lg_error *error)
{
    return d->codec->decode(tile_at(d, g, index), (int)g->tile_width, (int)g->tile_height,
                            g->tiles ? 1 : count_threads(d), visit, context, error);
}

/* The part of the grid's picture that one tile gives. */
typedef struct placement {
    decoder *decoder;
    int x, y, width, height;
} placement;

static void fill_neutral_chroma(const picture *p, int depth)
{
    for (int plane = 1; plane < 3; plane++)
        for (int y = 0; y < plane_height(&p->format, p->image.height, plane); y++) {
            uint8_t *row = image_row(&p->image, plane, y);
            for (int x = plane_width(&p->format, p->image.width, plane) - 1; x >= 0; x--)
                set_sample(row, x, depth, 1U << (depth - 1));
        }
}

/* By the first tile itself, since some files' configurations misstate the sampling. */
static bool create_planes(decoder *d, const coding *first, lg_error *error)
{
    coding *c = &d->color.coding;
    const bool is_lossless = c->is_lossless;
    *c = *first;
    c->is_lossless = is_lossless;
    d->stated = first->color;
    const lg_format format = planes_format(c, d->alpha.item);
    const grid *g = &d->color;
    if (!c->is_grey && ((g->columns > 1 && c->chroma != LG_CHROMA_444 && g->tile_width % 2) ||
                        (g->rows > 1 && c->chroma == LG_CHROMA_420 && g->tile_height % 2)))
        return fail(error, DAMAGED);
    if (!picture_create(&d->planes, &format, (int)g->width, (int)g->height, error))
        return false;
    if (c->is_grey)
        fill_neutral_chroma(&d->planes, c->depth);
    return true;
}

static bool place_color(void *context, const tile *t, lg_error *error)
{
    const placement *at = context;
    if (!at->x && !at->y && !create_planes(at->decoder, &t->coding, error))
        return false;
    const coding *wanted = &at->decoder->color.coding, *got = &t->coding;
    if (t->image.width < at->width || t->image.height < at->height || got->depth != wanted->depth ||
        got->is_grey != wanted->is_grey || (!got->is_grey && got->chroma != wanted->chroma))
        return fail(error, DAMAGED);
    const picture to = picture_window(&at->decoder->planes, at->x, at->y, at->width, at->height);
    for (int plane = 0; plane < (got->is_grey ? 1 : 3); plane++)
        copy_plane(&t->image, &to, plane);
    return true;
}

/* The first of `size` pixels that takes its value from `place` or beyond, among `count` places. */
static int scaled_place(int place, uint64_t count, int size)
{
    return (int)(((uint64_t)place * size + count - 1) / count);
}

/* Alpha may have a size, a depth and a range of its own. */
static bool place_alpha(void *context, const tile *t, lg_error *error)
{
    const placement *at = context;
    const decoder *d = at->decoder;
    const lg_image *to = &d->planes.image;
    if (t->image.width < at->width || t->image.height < at->height)
        return fail(error, DAMAGED);
    const int depth = t->coding.depth, wanted = d->color.coding.depth;
    const bool is_limited = d->codec->has_limited_alpha && !t->coding.color.is_full_range;
    const int64_t black = is_limited ? 16 << (depth - 8) : 0, top = (1 << wanted) - 1,
                  range = is_limited ? 219 << (depth - 8) : (1 << depth) - 1;
    const uint64_t width = d->alpha.width, height = d->alpha.height;
    const int left = scaled_place(at->x, width, to->width),
              right = scaled_place(at->x + at->width, width, to->width),
              bottom = scaled_place(at->y + at->height, height, to->height);
    for (int y = scaled_place(at->y, height, to->height); y < bottom; y++) {
        const uint8_t *from = image_row(&t->image, 0, (int)(y * height / to->height) - at->y);
        uint8_t *row = image_row(to, 3, y);
        for (int x = left; x < right; x++) {
            const int64_t stored = sample_at(from, x * width / to->width - at->x, depth),
                          value = ((stored - black) * top + range / 2) / range;
            set_sample(row, x, wanted, value < 0 ? 0 : value > top ? top : value);
        }
    }
    return true;
}

static bool decode_into_place(decoder *d, const grid *g, int index, lg_error *error)
{
    const uint64_t x = index % g->columns * g->tile_width, y = index / g->columns * g->tile_height;
    if (x >= g->width || y >= g->height)
        return true;
    placement at = {d, (int)x, (int)y,
                    (int)(g->width - x < g->tile_width ? g->width - x : g->tile_width),
                    (int)(g->height - y < g->tile_height ? g->height - y : g->tile_height)};
    return decode_tile(d, g, index, g == &d->alpha ? place_alpha : place_color, &at, error);
}

/* The rest of the colour, and then the alpha. */
static bool decode_later_tile(void *context, int index, lg_error *error)
{
    decoder *d = context;
    const int later = d->color.rows * d->color.columns - 1;
    return index < later ? decode_into_place(d, &d->color, index + 1, error)
                         : decode_into_place(d, &d->alpha, index - later, error);
}

static bool decode_planes(decoder *d, lg_error *error)
{
    const int count = d->color.rows * d->color.columns + d->alpha.rows * d->alpha.columns;
    return decode_into_place(d, &d->color, 0, error) &&
           for_each_tile(d->run, count - 1, decode_later_tile, d, error);
}

static bool note_code_points(void *context, const tile *t, lg_error *error)
{
    (void)error;
    ((decoder *)context)->stated = t->coding.color;
    return true;
}

/* A grid may leave it to its tiles. */
static span color_property(const decoder *d, span kind)
{
    const span own = item_property_after(d->color.item, "colr", kind);
    return own.data ? own : item_property_after(tile_at(d, &d->color, 0), "colr", kind);
}

/* The container's word counts, or else the coded picture's. But that says "full range" only on
 * purpose, and Sony's cameras contradict it wrongly. */
static void settle_code_points(decoder *d, span nclx)
{
    code_points *color = &d->color.coding.color;
    *color = d->stated;
    if (!nclx.data)
        return;
    color->primaries = (int)span_number(nclx, 0, 2, BIG);
    color->transfer = (int)span_number(nclx, 2, 2, BIG);
    if (span_number(nclx, 4, 2, BIG) != CODE_UNSPECIFIED)
        color->matrix = (int)span_number(nclx, 4, 2, BIG);
    color->is_full_range |= span_number(nclx, 6, 1, BIG) >> 7;
}

static bool crop(picture *p, const geometry *g, lg_error *error)
{
    if (g->crop.width == p->image.width && g->crop.height == p->image.height)
        return true;
    const picture window = picture_window(p, g->crop.x, g->crop.y, g->crop.width, g->crop.height);
    picture cropped;
    if (!picture_create(&cropped, &p->format, g->crop.width, g->crop.height, error))
        return false;
    for (int plane = 0; plane < plane_count(&p->format); plane++)
        copy_plane(&window.image, &cropped, plane);
    picture_free(p);
    *p = cropped;
    return true;
}

static double picture_bytes(const lg_format *format, uint64_t width, uint64_t height)
{
    return (double)lay_out_image(&(lg_image){0}, format, (int)width, (int)height, NULL);
}

static double working_bytes(const decoder *d, const lg_format *result, const geometry *g)
{
    const grid *color = &d->color;
    const lg_format planes = planes_format(&color->coding, d->alpha.item);
    const double tile_pixels = (double)color->tile_width * (double)color->tile_height;
    const bool is_cropped = (uint64_t)g->crop.width * g->crop.height < g->width * g->height;
    return fmin(count_threads(d), color->rows * color->columns) *
               (d->codec->fixed_bytes + d->codec->decoding_bytes * tile_pixels) +
           (is_planar(result) ? 0 : picture_bytes(&planes, g->width, g->height)) +
           (is_cropped ? picture_bytes(result, g->width, g->height) : 0);
}

static bool read_grids(decoder *d, const item *it, lg_error *error)
{
    if (!read_grid(d, it, &d->color, error))
        return false;
    const item *alpha = find_alpha(d->list, it);
    d->tiles_have_alpha = !alpha && d->color.tiles && find_alpha(d->list, tile_at(d, &d->color, 0));
    return !(alpha || d->tiles_have_alpha) || read_grid(d, alpha ? alpha : it, &d->alpha, error);
}

static bool decode(decoder *d, const item *it, decode_options how, decoded_item *result,
                   lg_error *error)
{
    if (!read_grids(d, it, error))
        return false;
    geometry g = {.width = d->color.width, .height = d->color.height};
    if (!geometry_read(it, &g))
        return fail(error, "its crop does not lie within its picture");
    const span nclx = color_property(d, LITERAL("nclx")), icc = color_property(d, LITERAL("prof"));
    result->icc = icc.size ? icc : color_property(d, LITERAL("rICC"));
    /* Where the container says nothing of the colour space, even the header takes one tile. */
    if (how.header_only ? !nclx.data && !result->icc.size &&
                              !decode_tile(d, &d->color, 0, note_code_points, d, error)
                        : !decode_planes(d, error))
        return false;
    settle_code_points(d, nclx);

    const coding *c = &d->color.coding;
    size_t premultiplied;
    item_links(d->list, it->id, "prem", &premultiplied);
    d->planes.format = planes_format(c, d->alpha.item);
    d->planes.format.premultiplied = d->alpha.item && premultiplied;
    const bool keeps_planes = how.keep_planes && d->planes.format.matrix && !d->alpha.item &&
                              !c->is_grey && !c->is_lossless && (g.crop.x | g.crop.y) % 2 == 0;
    lg_format format =
        keeps_planes ? d->planes.format : rgb_format(d->planes.format.sample, d->alpha.item);
    format.premultiplied = d->planes.format.premultiplied;
    result->coding = *c;
    result->working_bytes = working_bytes(d, &format, &g);

    picture *p = &result->picture;
    if (how.header_only) {
        *p = (picture){format, .image = {.width = g.crop.width, .height = g.crop.height}};
    } else if (keeps_planes) {
        *p = d->planes;
        d->planes = (picture){0};
    } else if (!picture_create(p, &format, (int)g.width, (int)g.height, error) ||
               !planes_to_rgb(&d->planes, c, p, error)) {
        return false;
    }
    const bool ok = crop(p, &g, error);
    p->orientation = g.orientation;
    return ok;
}

bool decode_item(const heif_codec *codec, const item_list *list, const item *it, decode_options how,
                 decoded_item *result, lg_error *error)
{
    *result = (decoded_item){0};
    decoder d = {codec, list, how.run,
                 .stated = {CODE_UNSPECIFIED, CODE_UNSPECIFIED, CODE_UNSPECIFIED, false}};
    const bool ok = decode(&d, it, how, result, error);
    picture_free(&d.planes);
    return ok;
}
