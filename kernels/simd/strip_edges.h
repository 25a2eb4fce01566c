/* Tetrahedral interpolation in a table of edges. */
#ifndef LG_SIMD_STRIP_EDGES_H
#define LG_SIMD_STRIP_EDGES_H

#include "simd/strip_rgb.h"

/* Added to a position in the table, this leaves it in the float's low bits, with 16 of fraction. */
#define FIXED_POINT 0x1p23f

/* The constants of one table. Offsets are in half edges, which an address can scale by. */
typedef struct edge_lookup {
    vfloat scale[3], offset[3], top[3];
    vint stride[3], origin;
    /* Packed into each axis's sort key: the last edge's offset if it sorts last, and the axis. */
    vint tag[3];
    vfloat centre, unit;
    const lg_edge *edges;
} edge_lookup;

/* Each pixel's first edge and its last. */
typedef struct found_edges {
    _Alignas(64) uint32_t at[2][LANES];
    vint weights[2]; /* of the near end and the far end, side by side */
} found_edges;

LG_INLINE edge_lookup prepare_edges(const lg_lattice *table, const lg_edge_table *edges)
{
    const int diagonal = table->stride[0] + table->stride[1] + table->stride[2];
    const int biased = (int)(lg_float_to_bits(FIXED_POINT) >> 16);
    const float half_weight = 1 << (15 - LG_EDGE_WEIGHT_BITS);
    edge_lookup l;
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const float last = table->last[c] * 0x1p16f;
        l.scale[c] = vsplat(table->scale[c] * last);
        l.offset[c] = vsplat(table->offset[c] * last + half_weight + FIXED_POINT);
        l.top[c] = vsplat(last + FIXED_POINT);
        l.stride[c] = vsplat_int(6 * table->stride[c] << 16);
        l.tag[c] = vsplat_int((3 * (diagonal - table->stride[c]) + c) << 2 | c);
    }
    l.origin = vsplat_int(-6 * diagonal * biased);
    l.centre = vsplat(edges->centre);
    l.unit = vsplat(edges->unit / LG_EDGE_FULL_WEIGHT);
    l.edges = edges->edges;
    return l;
}

LG_INLINE void find_edges(const edge_lookup *l, vrgb x, found_edges *found)
{
    const vfloat channel[3] = {x.r, x.g, x.b};
    vint cell = l->origin, key[3]; /* the part of a cell in the upper word, a tag in the lower */
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const vint at = (vint)vclamp(vfma(channel[c], l->scale[c], l->offset[c]),
                                     vsplat(FIXED_POINT), l->top[c]);
        const vint part = vshift_left(at, LG_EDGE_WEIGHT_BITS);
        cell = vadd(cell, vdot_words(at, l->stride[c]));
        key[c] = (part & vsplat_int((LG_EDGE_FULL_WEIGHT - 1) << 16)) | l->tag[c];
    }
    const vint most = vmax_int(vmax_int(key[0], key[1]), key[2]);
    const vint least = vmin_int(vmin_int(key[0], key[1]), key[2]);
    const vint middle = key[0] ^ key[1] ^ key[2] ^ most ^ least;
    vstore_int(found->at[0], vadd(cell, vshift_left(most, 1) & vsplat_int(6)));
    vstore_int(found->at[1], vadd(cell, vshift_right(least, 1) & vsplat_int(0x7ffe)));

    const vint rest = vsub_words(vsplat_int(LG_EDGE_FULL_WEIGHT << 16), most);
    found->weights[0] = vblend_words(vshift_right(rest, 16), vsub_words(most, middle));
    found->weights[1] = vblend_words(vshift_right(vsub_words(middle, least), 16), least);
}

LG_INLINE vint load_edges(const lg_edge *edges, const uint32_t *at)
{
    return (vint)vload_quads((const char *)edges, at, sizeof(lg_edge) / 2);
}

/* Both edges of pixels k, k + 4 and so on: three sums and a zero for each. */
#define WEIGH_EDGES(edges, first, first_weights, last, last_weights, k)               \
    vdot_words_twice(load_edges(edges, (first) + (k)), vspread_int(first_weights, k), \
                     load_edges(edges, (last) + (k)), vspread_int(last_weights, k))

LG_INLINE vrgb blend_edges(const edge_lookup *l, const found_edges *found)
{
#define PIXELS(k)                                                                 \
    ((vfloat)WEIGH_EDGES(l->edges, found->at[0], found->weights[0], found->at[1], \
                         found->weights[1], k))
    const vrgb sums = transpose(PIXELS(0), PIXELS(1), PIXELS(2), PIXELS(3));
    return (vrgb){vfma(vconvert((vint)sums.r), l->unit, l->centre),
                  vfma(vconvert((vint)sums.g), l->unit, l->centre),
                  vfma(vconvert((vint)sums.b), l->unit, l->centre)};
}

static void look_up_edges(const lg_lattice *table, const lg_edge_table *edges, const lg_strip *from,
                          lg_strip *to, int count)
{
    const edge_lookup l = prepare_edges(table, edges);
    found_edges found[2 * LEAD];
    for (int v = 0; v < count / LANES + LEAD; v++) {
        if (v < count / LANES)
            find_edges(&l, get(from, v * LANES), &found[v & (2 * LEAD - 1)]);
        if (v >= LEAD)
            put(to, (v - LEAD) * LANES, blend_edges(&l, &found[(v - LEAD) & (2 * LEAD - 1)]));
    }
}

#endif
