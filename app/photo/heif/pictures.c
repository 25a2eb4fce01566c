/* What decoding and encoding share. */
#include "photo/heif/pictures.h"

#include <stdatomic.h>

span item_auxiliary_type(const item *it)
{
    const span rest = span_from(item_property_after(it, "auxC", LITERAL("")), 4);
    return span_part(rest, 0, span_find(rest, LITERAL("\0")));
}

bool item_is_alpha(const item *it)
{
    const span type = item_auxiliary_type(it);
    return span_equals(type, LITERAL("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")) ||
           span_equals(type, LITERAL("urn:mpeg:hevc:2015:auxid:1"));
}

void item_add_code_points(item_list *list, item *it, const code_points *color)
{
    uint8_t nclx[11] = "nclx";
    store_number(nclx + 4, color->primaries, 2, BIG);
    store_number(nclx + 6, color->transfer, 2, BIG);
    store_number(nclx + 8, color->matrix, 2, BIG);
    nclx[10] = color->is_full_range ? 0x80 : 0;
    item_add_property(list, it, "colr", (span){nclx, sizeof nclx}, false);
}

void write_brands(const char *major, bool has_tone_map, buffer *file)
{
    const size_t ftyp = box_begin(file, "ftyp");
    buffer_add(file, span_of_text(major));
    buffer_add(file, LITERAL("\0\0\0\0mif1miaf"));
    buffer_add(file, span_of_text(major));
    buffer_add(file, span_of_text(has_tone_map ? "tmap" : ""));
    box_end(file, ftyp);
}

typedef struct tile_loop {
    tile_task *body;
    void *context;
    atomic_bool failed;
    lg_error *error;
} tile_loop;

static void run_task(void *context, int index)
{
    tile_loop *loop = context;
    lg_error error;
    if (!loop->failed && !loop->body(loop->context, index, &error) &&
        !atomic_exchange(&loop->failed, true))
        *loop->error = error;
}

bool for_each_tile(run *r, int count, tile_task *body, void *context, lg_error *error)
{
    tile_loop loop = {body, context, .error = error};
    if (r)
        run_parallel(r, run_task, &loop, count);
    for (int i = 0; !r && i < count; i++)
        run_task(&loop, i);
    return !loop.failed;
}
