/* math/lattice.h on strips.
 *
 * Gathering a corner's three floats takes three loads a pixel. These kernels load the whole node at
 * once, blend nodes as they lie, four floats to a pixel, and transpose only the result. Earlier
 * loops find every pixel's nodes and weights: each loop's chain of dependencies is then short, and
 * the last reads its indices from memory without waiting for them. */
#include "simd/shuffle.h"
#include "simd/strip_rgb.h"

LG_INLINE vfloat vmix(vfloat from, vfloat to, vfloat amount)
{
    return vfma(to, amount, vfnma(from, amount, from));
}

static void mix(lg_strip *x, const lg_strip *graded, float strength, int count)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i += LANES)
            vstore(x->channel[c] + i, vfma(vload(graded->channel[c] + i), vsplat(strength),
                                           vload(x->channel[c] + i) * vsplat(1 - strength)));
}

LG_INLINE vfloat locate(const lg_lattice *table, int axis, vfloat x, vfloat *part)
{
    const float last = table->last[axis];
    const vfloat scaled =
        vfma(x, vsplat(table->scale[axis] * last), vsplat(table->offset[axis] * last));
    const vfloat at = vclamp(scaled, vsplat(0), vsplat(last));
    const vfloat cell = vfloor(at);
    *part = at - cell;
    return cell;
}

LG_INLINE vfloat stride_bytes(const lg_lattice *table, int axis)
{
    return vsplat((float)(table->stride[axis] * (int)sizeof(lg_node)));
}

/* The byte offset of each cell's lowest corner. Floats hold it exactly: 256^3 is 2^24. */
LG_INLINE vfloat locate_cell(const lg_lattice *table, vrgb x, vrgb *part)
{
    vfloat offset = locate(table, 0, x.r, &part->r) * vsplat(sizeof(lg_node));
    offset = vfma(locate(table, 1, x.g, &part->g), stride_bytes(table, 1), offset);
    return vfma(locate(table, 2, x.b, &part->b), stride_bytes(table, 2), offset);
}

/* From offsets + k, these go with vspread(weights, k). */
LG_INLINE vfloat load_nodes(const char *base, const uint32_t *offsets)
{
    return vload_quads(base, offsets, 1);
}

typedef struct tetrahedra {
    _Alignas(64) uint32_t corner[3][LANES]; /* the fourth is opposite the first */
    vfloat weight[4];
} tetrahedra;

LG_INLINE void find_tetrahedra(const lg_lattice *table, vfloat lowest, vrgb p, tetrahedra *t)
{
    const vfloat red = vsplat(sizeof(lg_node)), green = stride_bytes(table, 1),
                 blue = stride_bytes(table, 2);

    const vfloat upper = vmax(p.r, p.g), lower = vmin(p.r, p.g);
    const vfloat most = vmax(upper, p.b), least = vmin(lower, p.b);
    const vfloat middle = vmax(lower, vmin(upper, p.b));
    const vmask green_leads = vless(p.r, p.g);
    const vfloat leader = vselect(green_leads, green, red);
    const vfloat one_step = vselect(vless(upper, p.b), blue, leader);
    const vfloat two_steps = vselect(vless(lower, p.b), blue + leader, red + green);

    vstore_int(t->corner[0], vtruncate(lowest));
    vstore_int(t->corner[1], vtruncate(lowest + one_step));
    vstore_int(t->corner[2], vtruncate(lowest + two_steps));
    t->weight[0] = vsplat(1) - most;
    t->weight[1] = most - middle;
    t->weight[2] = middle - least;
    t->weight[3] = least;
}

static void tetrahedral(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    tetrahedra found[2 * LEAD];
    const char *near = (const char *)copy.nodes;
    const char *far = (const char *)(copy.nodes + 1 + copy.stride[1] + copy.stride[2]);
#define CORNER(nodes, i, k) load_nodes(nodes, t->corner[i] + (k))
#define BLEND(k)                                                        \
    vsettle(vfma(CORNER(near, 2, k), vspread(t->weight[2], k),          \
                 vfma(CORNER(near, 1, k), vspread(t->weight[1], k),     \
                      vfma(CORNER(far, 0, k), vspread(t->weight[3], k), \
                           CORNER(near, 0, k) * vspread(t->weight[0], k)))))
    for (int v = 0; v < count / LANES + LEAD; v++) {
        if (v < count / LANES) {
            vrgb part;
            const vfloat lowest = locate_cell(&copy, get(from, v * LANES), &part);
            find_tetrahedra(&copy, lowest, part, &found[v & (2 * LEAD - 1)]);
        }
        const tetrahedra *t = &found[(v - LEAD) & (2 * LEAD - 1)];
        if (v >= LEAD)
            put(to, (v - LEAD) * LANES, transpose(BLEND(0), BLEND(1), BLEND(2), BLEND(3)));
    }
}

LG_INLINE vfloat blend_cube(const lg_lattice *table, const uint32_t *corner, vfloat r, vfloat g,
                            vfloat b)
{
    vfloat edge[4];
    LG_UNROLL
    for (int e = 0; e < 4; e++) {
        const lg_node *start = table->nodes + e % 2 * table->stride[1] + e / 2 * table->stride[2];
        edge[e] = vmix(load_nodes((const char *)start, corner),
                       load_nodes((const char *)(start + 1), corner), r);
    }
    return vmix(vmix(edge[0], edge[1], g), vmix(edge[2], edge[3], g), b);
}

static void trilinear(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    uint32_t corner[LG_STRIP_PIXELS];
    for (int i = 0; i < count; i += LANES) {
        vrgb part;
        vstore_int(corner + i, vtruncate(locate_cell(&copy, get(from, i), &part)));
        put(to, i, part);
    }
#define CUBE(k) \
    blend_cube(&copy, corner + i + (k), vspread(p.r, k), vspread(p.g, k), vspread(p.b, k))
    for (int i = 0; i < count; i += LANES) {
        const vrgb p = get(to, i);
        put(to, i, transpose(CUBE(0), CUBE(1), CUBE(2), CUBE(3)));
    }
}

/* With sixteen corners it is faster to take a pixel at a time, loading two nodes at once. */
LG_INLINE vquad blend_slices(const lg_lattice *table, const lg_node *corner, lg_rgb part,
                             float depth)
{
    const ptrdiff_t green = table->stride[1], blue = table->stride[2];
    voctet edge[4];
    LG_UNROLL
    for (int e = 0; e < 4; e++) {
        const lg_node *start = corner + e % 2 * blue + e / 2 * green * blue;
        edge[e] = voctet_mix(voctet_load(start->rgb), voctet_load(start[green].rgb), part.g);
    }
    const voctet ends = voctet_mix(voctet_mix(edge[0], edge[1], part.b),
                                   voctet_mix(edge[2], edge[3], part.b), depth);
    const vquad near = voctet_low(ends), far = voctet_high(ends);
    return vquad_add_scaled(near, far - near, part.r);
}

static void quadrilinear(const lg_lattice *table, const float *context, lg_strip *x, int count)
{
    const lg_lattice copy = *table;
    const int pitch = copy.stride[1] * copy.stride[2];
    uint32_t corner[LG_STRIP_PIXELS];
    float depths[LG_STRIP_PIXELS];
    for (int i = 0; i < count; i += LANES) {
        const vfloat depth =
            vclamp(vload(context + i), vsplat(0), vsplat(1)) * vsplat(LG_CONTEXT_SLICES - 1);
        const vfloat slice = vmin(vfloor(depth), vsplat(LG_CONTEXT_SLICES - 2));
        vrgb part;
        const vfloat cell = locate_cell(&copy, get(x, i), &part);
        const vfloat slice_bytes = vsplat((float)(pitch * (int)sizeof(lg_node)));
        vstore_int(corner + i, vtruncate(vfma(slice, slice_bytes, cell)));
        vstore(depths + i, depth - slice);
        put(x, i, part);
    }
    lg_node blended[LG_STRIP_PIXELS]; /* in the order that transpose takes */
    for (int i = 0; i < count; i += LANES) {
        LG_UNROLL
        for (int k = 0; k < LANES; k++) {
            const lg_rgb part = {x->channel[0][i + k], x->channel[1][i + k], x->channel[2][i + k]};
            const lg_node *lowest = (const lg_node *)((const char *)copy.nodes + corner[i + k]);
            vquad_store(blended[i + k % 4 * (LANES / 4) + k / 4].rgb,
                        blend_slices(&copy, lowest, part, depths[i + k]));
        }
    }
    for (int i = 0; i < count; i += LANES) {
        const float *at = (const float *)(blended + i);
        put(x, i,
            transpose(vload(at), vload(at + LANES), vload(at + 2 * LANES), vload(at + 3 * LANES)));
    }
}

/* Each channel takes its own lane of its own node. */
LG_INLINE vfloat load_curve_nodes(const lg_node *nodes, const uint32_t *r, const uint32_t *g,
                                  const uint32_t *b)
{
    const char *base = (const char *)nodes;
    return vblend(vblend(load_nodes(base, r), load_nodes(base, g), 0x2222), load_nodes(base, b),
                  0x4444);
}

static void curves(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    uint32_t at[3][LG_STRIP_PIXELS];
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < count; i += LANES) {
            vfloat part;
            const vfloat cell = locate(&copy, c, vload(from->channel[c] + i), &part);
            vstore_int(at[c] + i, vtruncate(cell * vsplat(sizeof(lg_node))));
            vstore(to->channel[c] + i, part);
        }
    }
#define END(nodes, k) load_curve_nodes(nodes, at[0] + i + (k), at[1] + i + (k), at[2] + i + (k))
#define ENDS(nodes) transpose(END(nodes, 0), END(nodes, 1), END(nodes, 2), END(nodes, 3))
    for (int i = 0; i < count; i += LANES) {
        const vrgb low = ENDS(copy.nodes), high = ENDS(copy.nodes + 1), p = get(to, i);
        put(to, i,
            (vrgb){vmix(low.r, high.r, p.r), vmix(low.g, high.g, p.g), vmix(low.b, high.b, p.b)});
    }
}
