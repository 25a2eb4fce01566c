/* A model's slot on CUDA. Grading with it is limited by the bytes that each pixel loads, so a curve
 * is stored as segments, and a node holds two neighbouring slices of the table in fixed point. */
#ifndef LG_CUDA_SLOT_CUH
#define LG_CUDA_SLOT_CUH

#include "learn.h"
#include "math/skin.h"

constexpr int NODE_BITS = 21; /* three to 64, over the stage's reach on either side of 0 */
constexpr uint32_t NODE_MASK = (1 << NODE_BITS) - 1, NODE_ZERO = 1 << (NODE_BITS - 1);

LG_INLINE uint2 pack_node(const lg_fill_slot_job &job, int node)
{
    const lg_rgb color = lg_node_sparing_skin(&job, node);
    const float values[3] = {color.r, color.g, color.b};
    uint64_t q[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++)
        q[c] = min(__float2uint_rn((values[c] / job.reach + 1) * NODE_ZERO), NODE_MASK);

    const uint64_t bits = q[0] | q[1] << NODE_BITS | q[2] << (64 - NODE_BITS);
    return {(uint32_t)bits, (uint32_t)(bits >> 32)};
}

/* As 2^23 plus each field, which takes no conversion. */
LG_INLINE lg_rgb unpack_node(uint32_t low, uint32_t high)
{
    const uint32_t bias = 0x4b000000;
    return {__uint_as_float((low & NODE_MASK) | bias),
            __uint_as_float((__funnelshift_r(low, high, NODE_BITS) & NODE_MASK) | bias),
            __uint_as_float(__funnelshift_r(high, bias >> NODE_BITS, 32 - NODE_BITS))};
}

LG_INLINE void lg_fill_slot_at(const lg_fill_slot_job *job, int, int i)
{
    const int slice = job->columns / LG_CONTEXT_SLICES;
    if (i + slice < job->columns) {
        const uint2 near = pack_node(*job, i), far = pack_node(*job, i + slice);
        ((uint4 *)job->to.table)[i] = {near.x, near.y, far.x, far.y};
    }
    if (i < 3 * LG_TONE_NODES) {
        const float far = job->curves[i + (i % LG_TONE_NODES < LG_TONE_NODES - 1)];
        ((float2 *)job->to.curves)[i] = {job->curves[i], far - job->curves[i]};
    }
    if (i < LG_TOKENS)
        ((float *)job->to.context)[i] = job->context[i];
}

LG_INLINE float follow_curve(const lg_model_slot &slot, int channel, float x)
{
    const lg_lattice curves = lg_predicted_lattice(slot.curves, LG_TONE_NODES, LG_LOOKUP_CURVES);
    float part;
    const unsigned at = lg_locate(&curves, channel, x, &part) + channel * LG_TONE_NODES;
    const float2 segment = __ldg((const float2 *)slot.curves + at);
    return fmaf(part, segment.y, segment.x);
}

/* Exact if both ends are the same. */
LG_INLINE lg_rgb between(lg_rgb a, lg_rgb b, float part)
{
    return {fmaf(part, b.r - a.r, a.r), fmaf(part, b.g - a.g, a.g), fmaf(part, b.b - a.b, a.b)};
}

LG_INLINE lg_rgb apply_model(const lg_model_slot &slot, lg_model_stage model, float across,
                             float down, lg_rgb x)
{
    const lg_lattice table = lg_predicted_lattice(slot.table, model.size, LG_LOOKUP_TRILINEAR);
    const int row = table.stride[1], plane = table.stride[2];
    const float depth =
        lg_saturate(lg_context_at(slot.context, across, down)) * (LG_CONTEXT_SLICES - 1);
    const int slice = (int)lg_min(depth, LG_CONTEXT_SLICES - 2);
    const lg_rgb toned = {follow_curve(slot, 0, x.r), follow_curve(slot, 1, x.g),
                          follow_curve(slot, 2, x.b)};
    lg_rgb part, y[8];
    const unsigned at = lg_locate_cell(&table, toned, &part) + slice * row * plane;
    LG_UNROLL
    for (int i = 0; i < 8; i++) {
        const uint4 node =
            __ldg((const uint4 *)slot.table + (at + i / 2 % 2 * row + i / 4 * plane) + i % 2);
        y[i] = between(unpack_node(node.x, node.y), unpack_node(node.z, node.w), depth - slice);
    }
    LG_UNROLL
    for (int i = 0; i < 4; i++)
        y[i] = between(y[2 * i], y[2 * i + 1], part.r);
    y[0] = between(between(y[0], y[1], part.g), between(y[2], y[3], part.g), part.b);
    const float step = model.reach / NODE_ZERO, offset = -(0x1p23f + NODE_ZERO) * step;
    return {fmaf(y[0].r, step, offset), fmaf(y[0].g, step, offset), fmaf(y[0].b, step, offset)};
}

#endif
