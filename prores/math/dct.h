/* The 8-point DCT of Arai, Agui and Nakajima. It leaves each frequency with a gain, which the
 * table in `transform` takes out.
 *
 * `lanes` holds the same sample of several blocks: one on CUDA, where a thread has a block, and
 * eight on the CPU. The build forbids fused multiply-adds, so every device rounds alike. */
#ifndef PRORES_MATH_DCT_H
#define PRORES_MATH_DCT_H

#include "math/base.h"

#ifdef __CUDACC__
typedef float lanes;
#else
typedef float lanes __attribute__((vector_size(32)));
#endif

/* Both arrays go by a block's frequencies in raster order. */
typedef struct transform {
    float scale[64];
    uint8_t scan[64]; /* the frequency's place in coding order */
    int depth;        /* of the samples */
} transform;

#define COS_4 0.707106781f /* cos(4 pi / 16) */
#define COS_2 0.923879533f
#define COS_6 0.382683432f

INLINE void forward_dct8(lanes *v, int step)
{
    const lanes s0 = v[0] + v[7 * step], d0 = v[0] - v[7 * step];
    const lanes s1 = v[step] + v[6 * step], d1 = v[step] - v[6 * step];
    const lanes s2 = v[2 * step] + v[5 * step], d2 = v[2 * step] - v[5 * step];
    const lanes s3 = v[3 * step] + v[4 * step], d3 = v[3 * step] - v[4 * step];

    const lanes outer = s0 + s3, inner = s1 + s2, slope = s0 - s3;
    const lanes turned = (s1 - s2 + slope) * COS_4;
    v[0] = outer + inner;
    v[4 * step] = outer - inner;
    v[2 * step] = slope + turned;
    v[6 * step] = slope - turned;

    const lanes a = d3 + d2, b = d1 + d0, middle = (d2 + d1) * COS_4;
    const lanes shared = (a - b) * COS_6;
    const lanes low = a * (COS_2 - COS_6) + shared, high = b * (COS_2 + COS_6) + shared;
    v[step] = d0 + middle + high;
    v[7 * step] = d0 + middle - high;
    v[5 * step] = d0 - middle + low;
    v[3 * step] = d0 - middle - low;
}

/* The transpose of forward_dct8: the same graph, run backwards. */
INLINE void inverse_dct8(lanes *v, int step)
{
    const lanes outer = v[0] + v[4 * step], inner = v[0] - v[4 * step];
    const lanes turned = (v[2 * step] - v[6 * step]) * COS_4;
    const lanes slope = v[2 * step] + v[6 * step] + turned;
    const lanes s0 = outer + slope, s1 = inner + turned, s2 = inner - turned, s3 = outer - slope;

    const lanes sum17 = v[step] + v[7 * step], high = v[step] - v[7 * step];
    const lanes sum53 = v[5 * step] + v[3 * step], low = v[5 * step] - v[3 * step];
    const lanes middle = (sum17 - sum53) * COS_4, shared = (low + high) * COS_6;
    const lanes a = low * (COS_2 - COS_6) + shared, b = high * (COS_2 + COS_6) - shared;
    const lanes d0 = sum17 + sum53 + b, d1 = middle + b, d2 = middle + a, d3 = a;

    v[0] = s0 + d0;
    v[7 * step] = s0 - d0;
    v[step] = s1 + d1;
    v[6 * step] = s1 - d1;
    v[2 * step] = s2 + d2;
    v[5 * step] = s2 - d2;
    v[3 * step] = s3 + d3;
    v[4 * step] = s3 - d3;
}

enum {
    RESERVED_CODES = 4, /* at each end of the range, which decoded samples keep out of */
};

/* The value of mid-grey, which the transform is centred on. */
INLINE int sample_middle(const transform *t)
{
    return 1 << (t->depth - 1);
}

INLINE int sample_top(const transform *t)
{
    return (1 << t->depth) - 1;
}

INLINE float center_sample(const transform *t, int sample)
{
    return (float)(min_int(sample, sample_top(t)) - sample_middle(t));
}

/* To the nearest, and ties to even, like the instruction that not every CPU has. Adding 1.5 * 2^23
 * leaves the integer in the low bits. */
INLINE int round_coefficient(float value)
{
    const float shifted = value + 0x1.8p23f;
    int32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return bits - 0x4b400000;
}

/* From the inverse transform's output, whatever its size. */
INLINE uint16_t round_sample(const transform *t, float centered)
{
    const float low = RESERVED_CODES, high = (float)(sample_top(t) - RESERVED_CODES);
    const float sample = centered + ((float)sample_middle(t) + 0.5f);
    const float raised = sample > low ? sample : low;
    return (uint16_t)(int)(raised < high ? raised : high);
}

#endif
