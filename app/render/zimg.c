/* zimg takes only aligned planes, so rows pass through two rings on their way in and out. */
#include "render/zimg.h"

#include <stdlib.h>
#include <string.h>

#include <zimg.h>

enum {
    ALIGNMENT = 64
};

typedef struct ring {
    uint8_t *rows;
    size_t stride;
    unsigned mask;
    const picture_channel *channel;
} ring;

struct resampler {
    zimg_image_format from, to;
    zimg_filter_graph *graph;
    ring in, out;
    void *scratch;
};

static int bytes_of(const picture_channel *c)
{
    return c->sample == LG_SAMPLE_U8 ? 1 : c->sample == LG_SAMPLE_F32 ? 4 : 2;
}

static zimg_image_format describe(const picture_channel *c)
{
    static const zimg_pixel_type_e types[] = {[LG_SAMPLE_U8] = ZIMG_PIXEL_BYTE,
                                              [LG_SAMPLE_U16] = ZIMG_PIXEL_WORD,
                                              [LG_SAMPLE_F16] = ZIMG_PIXEL_HALF,
                                              [LG_SAMPLE_F32] = ZIMG_PIXEL_FLOAT};
    zimg_image_format f;
    zimg_image_format_default(&f, ZIMG_API_VERSION);
    f.width = c->width;
    f.height = c->height;
    f.pixel_type = types[c->sample];
    /* The default is NaN, which would never compare equal. */
    f.active_region.left = f.active_region.top = 0;
    f.active_region.width = f.width;
    f.active_region.height = f.height;
    f.depth = c->depth;
    f.color_family = ZIMG_COLOR_GREY;
    f.pixel_range = ZIMG_RANGE_LIMITED; /* so that depths change by a shift */
    return f;
}

static bool same_format(const zimg_image_format *a, const zimg_image_format *b)
{
    return a->width == b->width && a->height == b->height && a->pixel_type == b->pixel_type &&
           a->depth == b->depth && a->active_region.left == b->active_region.left &&
           a->active_region.width == b->active_region.width &&
           a->active_region.height == b->active_region.height;
}

static void *allocate(size_t size)
{
    return aligned_alloc(ALIGNMENT, (size / ALIGNMENT + 1) * ALIGNMENT);
}

static bool make_ring(ring *r, const picture_channel *c, unsigned rows)
{
    r->mask = zimg_select_buffer_mask(rows);
    r->stride = ((size_t)c->width * bytes_of(c) / ALIGNMENT + 1) * ALIGNMENT;
    r->rows = allocate(r->stride * (r->mask == ZIMG_BUFFER_MAX ? (size_t)c->height : r->mask + 1));
    return r->rows != NULL;
}

static bool build(resampler *r, const resampling *work, lg_error *error)
{
    zimg_graph_builder_params how;
    zimg_graph_builder_params_default(&how, ZIMG_API_VERSION);
    how.resample_filter = ZIMG_RESIZE_LANCZOS;
    how.cpu_type = ZIMG_CPU_AUTO_64B;
    size_t scratch;
    unsigned in_rows, out_rows;
    if (!(r->graph = zimg_filter_graph_build(&r->from, &r->to, &how)) ||
        zimg_filter_graph_get_tmp_size(r->graph, &scratch) ||
        zimg_filter_graph_get_input_buffering(r->graph, &in_rows) ||
        zimg_filter_graph_get_output_buffering(r->graph, &out_rows)) {
        char reason[160];
        zimg_get_last_error(reason, sizeof reason);
        return fail(error, "cannot scale it: %s", reason);
    }
    return ((r->scratch = allocate(scratch)) && make_ring(&r->in, &work->from, in_rows) &&
            make_ring(&r->out, &work->to, out_rows)) ||
           fail(error, "out of memory");
}

void resampler_free(resampler *r)
{
    if (!r)
        return;
    zimg_filter_graph_free(r->graph);
    free(r->in.rows);
    free(r->out.rows);
    free(r->scratch);
    free(r);
}

/* A positive `shift` moves words up. */
static void copy_samples(uint8_t *restrict to, ptrdiff_t to_step, const uint8_t *restrict from,
                         ptrdiff_t from_step, unsigned count, int bytes, int shift)
{
    if (to_step == from_step && !shift)
        memcpy(to, from, (size_t)count * bytes);
    else if (bytes == 1)
        for (unsigned i = 0; i < count; i++)
            to[i * to_step] = from[i * from_step];
    else if (bytes == 2)
        for (unsigned i = 0; i < count; i++)
            *(uint16_t *)(to + i * to_step) =
                (uint16_t)((uint64_t) * (const uint16_t *)(from + i * from_step) << (16 + shift) >>
                           16);
    else
        for (unsigned i = 0; i < count; i++)
            memcpy(to + i * to_step, from + i * from_step, sizeof(float));
}

static uint8_t *ring_at(const ring *r, unsigned x, unsigned y)
{
    return r->rows + (y & r->mask) * r->stride + (size_t)x * bytes_of(r->channel);
}

static int unpack(void *opaque, unsigned y, unsigned left, unsigned right)
{
    const ring *r = opaque;
    const picture_channel *c = r->channel;
    copy_samples(ring_at(r, left, y), bytes_of(c), channel_at(c, (int)left, (int)y), c->step,
                 right - left, bytes_of(c), -c->shift);
    return 0;
}

static int pack(void *opaque, unsigned y, unsigned left, unsigned right)
{
    const ring *r = opaque;
    const picture_channel *c = r->channel;
    copy_samples(channel_at(c, (int)left, (int)y), c->step, ring_at(r, left, y), bytes_of(c),
                 right - left, bytes_of(c), c->shift);
    return 0;
}

bool resample_on_cpu(resampler **kept, const resampling *work, lg_error *error)
{
    resampler wanted = {describe(&work->from), .to = describe(&work->to)}, *r = *kept;
    wanted.from.active_region.left = work->x.start;
    wanted.from.active_region.top = work->y.start;
    wanted.from.active_region.width = work->x.ratio * work->to.width;
    wanted.from.active_region.height = work->y.ratio * work->to.height;
    if (!r || !r->out.rows || !same_format(&r->from, &wanted.from) ||
        !same_format(&r->to, &wanted.to)) {
        resampler_free(r);
        if (!(*kept = r = malloc(sizeof *r)))
            return fail(error, "out of memory");
        *r = wanted;
        if (!build(r, work, error))
            return false;
    }
    r->in.channel = &work->from;
    r->out.channel = &work->to;
    const zimg_image_buffer_const in = {ZIMG_API_VERSION,
                                        {{r->in.rows, (ptrdiff_t)r->in.stride, r->in.mask}}};
    const zimg_image_buffer out = {ZIMG_API_VERSION,
                                   {{r->out.rows, (ptrdiff_t)r->out.stride, r->out.mask}}};
    return zimg_filter_graph_process(r->graph, &in, &out, r->scratch, unpack, &r->in, pack,
                                     &r->out) == ZIMG_ERROR_SUCCESS ||
           fail(error, "cannot scale it");
}
