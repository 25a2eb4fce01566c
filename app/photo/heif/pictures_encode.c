#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "photo/heif/geometry.h"
#include "photo/heif/pictures.h"
#include "photo/heif/planes.h"

typedef struct tiling {
    int columns, rows, tile_width, tile_height;
    int width, height; /* of what is stored, which is cropped if it is more than the picture */
} tiling;

typedef struct encoder {
    const heif_codec *codec;
    const picture *source;
    const item_settings *how;
    coding color, alpha;
    tiling tiling;
    buffer (*files)[2]; /* for each tile: its colour, and any alpha */
} encoder;

static int at_most(int a, int b)
{
    return a < b ? a : b;
}

static int padded(int side, int least)
{
    return side < least ? least : side + side % 2;
}

/* A grid's sides must not split a chroma sample. */
static tiling choose_tiling(const heif_codec *codec, int width, int height, const coding *c)
{
    enum {
        LEAST_TILE_SIDE = 64 /* in a grid, by MIAF */
    };
    if (width <= codec->most_side && height <= codec->most_side &&
        (double)width * height <= codec->most_pixels) {
        width = codec->least_side ? padded(width, codec->least_side) : width;
        height = codec->least_side ? padded(height, codec->least_side) : height;
        return (tiling){1, 1, width, height, width, height};
    }
    const int side = codec->tile_side;
    const bool is_subsampled = !c->is_grey && c->chroma != LG_CHROMA_444;
    return (tiling){(width + side - 1) / side,
                    (height + side - 1) / side,
                    at_most(side, padded(width, LEAST_TILE_SIDE)),
                    at_most(side, padded(height, LEAST_TILE_SIDE)),
                    width + (is_subsampled && width % 2),
                    height + (is_subsampled && height % 2)};
}

/* Repeats the edge of the first `width` by `height` pixels, which costs the fewest bits. */
static void extend_edges(const picture *p, int width, int height)
{
    const size_t size = sample_bytes(&p->format);
    for (int plane = 0; plane < plane_count(&p->format); plane++) {
        const size_t used = plane_row_bytes(&p->format, width, plane),
                     all = plane_row_bytes(&p->format, p->image.width, plane);
        const int rows = plane_height(&p->format, height, plane);
        for (int y = 0; y < plane_height(&p->format, p->image.height, plane); y++) {
            uint8_t *row = image_row(&p->image, plane, y);
            if (y >= rows)
                memcpy(row, image_row(&p->image, plane, rows - 1), all);
            for (size_t i = used; y < rows && i < all; i++)
                row[i] = row[i - size];
        }
    }
}

static bool fill_tile(const encoder *e, int index, const picture *planes, lg_error *error)
{
    const tiling *t = &e->tiling;
    const int x = index % t->columns * t->tile_width, y = index / t->columns * t->tile_height;
    const int width = at_most(t->tile_width, e->source->image.width - x),
              height = at_most(t->tile_height, e->source->image.height - y);
    const picture from = picture_window(e->source, x, y, width, height),
                  to = planes_for_library(picture_window(planes, 0, 0, width, height), &e->color);
    for (int plane = 0; is_planar(&from.format) && plane < 3; plane++)
        copy_plane(&from.image, &to, plane);
    if (!is_planar(&from.format) && !picture_convert(&from, &to, error))
        return false;
    extend_edges(planes, width, height);
    return true;
}

/* Alpha is never lossy, so that what was opaque or erased stays so. */
static bool encode_tile(void *context, int index, lg_error *error)
{
    const encoder *e = context;
    const tiling *t = &e->tiling;
    const lg_format format = planes_format(&e->color, has_alpha(&e->source->format));
    const int threads =
        e->how->run && t->columns * t->rows == 1 ? e->how->run->settings.threads : 1;
    picture planes;
    if (!picture_create(&planes, &format, t->tile_width, t->tile_height, error))
        return false;
    const tile color = {e->color, planes.image}, alpha = {e->alpha,
                                                          {t->tile_width,
                                                           t->tile_height,
                                                           {planes.image.planes[3]},
                                                           {planes.image.strides[3]}}};
    const bool ok =
        fill_tile(e, index, &planes, error) &&
        e->codec->encode(&color, e->how->quality, threads, &e->files[index][0], error) &&
        (!has_alpha(&format) ||
         e->codec->encode(&alpha, QUALITY_LOSSLESS, threads, &e->files[index][1], error));
    picture_free(&planes);
    return ok;
}

/* Takes the data and the configuration out of the library's file, which the list then owns. */
static bool unwrap(const encoder *e, buffer *file, item_list *list, item *it, lg_error *error)
{
    const span bytes = items_keep(list, *file);
    *file = (buffer){0};
    item_list wrapped;
    const bool is_read = items_read(&wrapped, bytes, error);
    const item *coded = is_read ? item_find(&wrapped, wrapped.primary) : NULL;
    const bool ok = coded && item_is(coded, e->codec->item_type) && !wrapped.owned.size;
    if (ok) {
        *it = (item){.data = coded->data};
        memcpy(it->type, coded->type, sizeof it->type);
        item_add_property(list, it, e->codec->configuration_type,
                          item_property_after(coded, e->codec->configuration_type, LITERAL("")),
                          true);
        item_add_size(list, it, e->tiling.tile_width, e->tiling.tile_height);
    }
    items_free(&wrapped);
    return ok || (is_read && fail(error, "the %s encoder gave something other than one picture",
                                  e->codec->name));
}

/* Some readers take any "nclx" over a profile, so there is none where both say the same. */
static void add_description(const encoder *e, bool is_alpha, item_list *list, item *it)
{
    const coding *c = is_alpha ? &e->alpha : &e->color;
    const uint8_t pixi[] = {0, 0, 0, 0, c->is_grey ? 1 : 3, c->depth, c->depth, c->depth};
    item_add_property(list, it, "pixi", (span){pixi, c->is_grey ? 6 : 8}, false);
    if (is_alpha)
        return;
    const code_points *color = &c->color;
    if (e->how->icc.size) {
        buffer colr = {0};
        buffer_add(&colr, LITERAL("prof"));
        buffer_add(&colr, e->how->icc);
        item_add_property(list, it, "colr", span_of(&colr), false);
        list->items.failed |= colr.failed;
        buffer_free(&colr);
    }
    if (!e->how->icc.size || color->matrix != MATRIX_BT601 || !color->is_full_range ||
        color->primaries != CODE_UNSPECIFIED || color->transfer != CODE_UNSPECIFIED)
        item_add_code_points(list, it, color);
}

static void add_auxiliary_type(item_list *list, item *it, span type)
{
    buffer auxc = {0};
    buffer_add_number(&auxc, 0, 4, BIG);
    buffer_add(&auxc, type);
    buffer_add_number(&auxc, 0, 1, BIG);
    item_add_property(list, it, "auxC", span_of(&auxc), true);
    list->items.failed |= auxc.failed;
    buffer_free(&auxc);
}

/* Adds the tiles, which take consecutive ids, and makes `whole` their grid. */
static bool add_tiles(const encoder *e, bool is_alpha, item_list *list, item *whole,
                      lg_error *error)
{
    const tiling *t = &e->tiling;
    const int count = t->columns * t->rows,
              bytes = t->width > UINT16_MAX || t->height > UINT16_MAX ? 4 : 2;
    item shared = {0};
    add_description(e, is_alpha, list, &shared);
    uint32_t last = 0;
    for (int i = 0; i < count; i++) {
        item it;
        if (!unwrap(e, &e->files[i][is_alpha], list, &it, error))
            return false;
        for (int p = 0; p < shared.property_count; p++)
            item_share_property(&it, &shared.properties[p]);
        it.is_hidden = true;
        last = items_add(list, &it);
    }
    for (int i = 0; i < count; i++)
        items_link(list, "dimg", last + 1, last + 1 - count + i);
    buffer data = {0};
    buffer_add(&data, (span){(const uint8_t[]){0, bytes == 4, t->rows - 1, t->columns - 1}, 4});
    buffer_add_number(&data, t->width, bytes, BIG);
    buffer_add_number(&data, t->height, bytes, BIG);
    *whole = (item){.type = "grid", .data = items_keep(list, data)};
    item_add_size(list, whole, t->width, t->height);
    return true;
}

static bool add_picture(const encoder *e, bool is_alpha, item_list *list, uint32_t *id,
                        lg_error *error)
{
    const tiling *t = &e->tiling;
    const item_settings *how = e->how;
    item whole;
    if (!(t->columns * t->rows > 1 ? add_tiles(e, is_alpha, list, &whole, error)
                                   : unwrap(e, &e->files[0][is_alpha], list, &whole, error)))
        return false;
    add_description(e, is_alpha, list, &whole);
    const span type = is_alpha ? span_of_text(e->codec->alpha_type) : how->auxiliary_type;
    if (type.size)
        add_auxiliary_type(list, &whole, type);
    for (int i = 0; how->extras && !is_alpha && i < how->extras->property_count; i++)
        item_share_property(&whole, &how->extras->properties[i]);
    const lg_image *image = &e->source->image;
    geometry_write(
        list, &whole,
        &(geometry){t->width, t->height, {0, 0, image->width, image->height}, how->orientation});
    whole.is_hidden = is_alpha || how->is_hidden;
    *id = items_add(list, &whole);
    return true;
}

static coding coding_for(const picture *p, coding c)
{
    if (is_planar(&p->format)) {
        c.depth = p->format.depth ? p->format.depth : 8;
        c.chroma = p->format.chroma;
        c.color.matrix = matrix_code_point(p->format.matrix);
        c.color.is_full_range = p->format.range == LG_RANGE_FULL;
    }
    return c;
}

bool encode_item(const heif_codec *codec, const picture *p, const item_settings *how,
                 item_list *list, uint32_t *id, lg_error *error)
{
    encoder e = {codec, p, how, .color = coding_for(p, how->coding)};
    e.alpha = (coding){e.color.depth, true,
                       .color = {CODE_UNSPECIFIED, CODE_UNSPECIFIED, CODE_UNSPECIFIED, true}};
    e.tiling = choose_tiling(codec, p->image.width, p->image.height, &e.color);
    const int count = e.tiling.columns * e.tiling.rows;
    e.files = calloc(count, sizeof *e.files);
    if (!e.files)
        return fail(error, "out of memory");
    uint32_t alpha = 0;
    const bool ok = for_each_tile(how->run, count, encode_tile, &e, error) &&
                    add_picture(&e, false, list, id, error) &&
                    (!has_alpha(&p->format) || add_picture(&e, true, list, &alpha, error));
    if (alpha)
        items_link(list, "auxl", alpha, *id);
    for (int i = 0; i < 2 * count; i++)
        buffer_free(&e.files[i / 2][i % 2]);
    free(e.files);
    return ok;
}

double encoding_bytes(const heif_codec *codec, const lg_image *size, int threads)
{
    const tiling t = choose_tiling(codec, size->width, size->height, &(coding){0});
    return fmin(threads, t.columns * t.rows) *
           (codec->fixed_bytes + codec->encoding_bytes * t.tile_width * t.tile_height);
}
