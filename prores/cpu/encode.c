#include "cpu/cpu.h"

enum {
    /* No coefficient takes more than 32 bits, counting the run before it. */
    MAX_COMPONENT_BYTES = 4 * MAX_SAMPLES + 8,
};

typedef struct job {
    const encoding *e;
    const cpu_kernels *kernels;
    const lg_image *image;
    uint8_t *packet;
    search search;
} job;

static int code_component(const job *j, slice s, int component, int rung, uint8_t *out)
{
    const encoding *e = j->e;
    if (component == ALPHA) {
        const region r = slice_region(&e->layout, j->image, s, ALPHA);
        return j->kernels->code_alpha(&r, e->dct.depth, out);
    }
    return j->kernels->code_coefficients(quantizer_for(e, rung, component),
                                         e->coefficients +
                                             first_coefficient(&e->layout, s, component),
                                         block_log2(&e->layout, s, component), out);
}

/* The first round also transforms each component, while that leaves it in the cache. */
static void measure_row(void *context, int row)
{
    const job *j = context;
    const encoding *e = j->e;
    for (int i = row * e->layout.row_slices; i < (row + 1) * e->layout.row_slices; i++) {
        const slice s = slice_at(&e->layout, i);
        int bytes = 0;
        for (int component = 0; component < ALPHA; component++) {
            if (j->search.round == 0) {
                const region r = slice_region(&e->layout, j->image, s, component);
                j->kernels->forward(&e->dct, &r,
                                    e->coefficients + first_coefficient(&e->layout, s, component));
            }
            bytes += code_component(j, s, component, j->search.probe, NULL);
        }
        *size_at(e, j->search.probe, i) = (uint16_t)bytes;
        if (j->search.round == 0 && e->alpha)
            e->alpha_sizes[i] = (uint16_t)code_component(j, s, ALPHA, 0, NULL);
    }
}

static uint32_t bytes_at_probe(const encoding *e, search s)
{
    uint32_t bytes = 0;
    for (int i = 0; i < e->layout.slices; i++)
        bytes += *size_at(e, s.probe, i);
    return bytes;
}

/* The highest threshold at which the frame fits, found bit by bit. */
static uint32_t find_threshold(const encoding *e, search s)
{
    uint32_t threshold = 0;
    for (uint32_t bit = 1u << (PRIORITY_BITS - 1); bit; bit >>= 1) {
        uint32_t bytes = 0;
        for (int i = 0; i < e->layout.slices; i++)
            bytes += *size_at(e, choose_rung(e, s, threshold | bit, i), i);
        if (bytes <= e->budget)
            threshold |= bit;
    }
    return threshold;
}

/* Gives each slice its rung and its place, and writes everything around the slices. */
static void plan_packet(const encoding *e, search s, uint8_t *packet)
{
    const uint32_t threshold = find_threshold(e, s);
    uint32_t at = FRAME_HEADER_BYTES;
    for (int picture = 0; picture < e->layout.pictures; picture++) {
        const uint32_t start = at;
        at += picture_prefix_bytes(&e->layout);
        for (int k = 0; k < e->layout.picture_slices; k++) {
            const int i = picture * e->layout.picture_slices + k;
            const int rung = choose_rung(e, s, threshold, i), bytes = slice_bytes(e, rung, i);
            e->rungs[i] = (uint8_t)rung;
            e->offsets[i] = at;
            put_slice_size(packet + start, k, bytes);
            at += bytes;
        }
        put_picture_header(&e->layout, packet + start, at - start);
    }
    memcpy(packet, e->header, FRAME_HEADER_BYTES);
    put_be32(packet, at);
}

static void write_row(void *context, int row)
{
    const job *j = context;
    const encoding *e = j->e;
    uint8_t data[MAX_COMPONENT_BYTES + WRITE_PADDING];
    for (int i = row * e->layout.row_slices; i < (row + 1) * e->layout.row_slices; i++) {
        const slice s = slice_at(&e->layout, i);
        uint8_t *header = j->packet + e->offsets[i], *out = header + slice_header_bytes(e);
        begin_slice(e, header, e->rungs[i]);
        for (int component = 0; component < ALPHA + e->alpha; component++) {
            const int bytes = code_component(j, s, component, e->rungs[i], data);
            put_component_size(e, header, component, bytes);
            memcpy(out, data, bytes);
            out += bytes;
        }
    }
}

lg_status prores_cpu_encode(const prores_device *device, const encoding *e, scratch *s,
                            const lg_image *image, uint8_t *packet, lg_error *error)
{
    (void)s;
    (void)error;
    job j = {e, prores_cpu_kernels(device), image, packet, e->first_search};
    while (!search_is_over(j.search)) {
        prores_each_row(device, &e->layout, measure_row, &j);
        j.search = advance_search(j.search, bytes_at_probe(e, j.search), e->budget);
    }
    plan_packet(e, j.search, packet);
    prores_each_row(device, &e->layout, write_row, &j);
    return LG_OK;
}
