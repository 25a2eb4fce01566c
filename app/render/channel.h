/* One component of a picture, such as its red or its Cb, whatever the layout. Valid as both C and
 * CUDA. */
#ifndef APP_RENDER_CHANNEL_H
#define APP_RENDER_CHANNEL_H

#include <stddef.h>
#include <stdint.h>

#include <lutgrade/lutgrade.h>

#ifdef __CUDACC__
#define ON_ANY_DEVICE static __host__ __device__ inline
#else
#define ON_ANY_DEVICE static inline
#endif

typedef struct picture_channel {
    uint8_t *data;
    ptrdiff_t stride, step; /* the bytes from one row, and from one sample, to the next */
    int width, height;
    int halved_x, halved_y; /* 1 where it is subsampled, and otherwise 0 */
    lg_sample sample;
    int depth, shift; /* of integers */
    bool is_chroma, is_alpha;
} picture_channel;

ON_ANY_DEVICE uint8_t *channel_at(const picture_channel *c, int x, int y)
{
    return c->data + y * c->stride + x * c->step;
}

/* These two work in codes, or in plain floats. They do not take half floats. */
ON_ANY_DEVICE float channel_load(const picture_channel *c, int x, int y)
{
    const uint8_t *at = channel_at(c, x, y);
    return c->sample == LG_SAMPLE_U8    ? (float)*at
           : c->sample == LG_SAMPLE_U16 ? (float)(*(const uint16_t *)at >> c->shift)
                                        : *(const float *)at;
}

ON_ANY_DEVICE void channel_store(const picture_channel *c, int x, int y, float value)
{
    uint8_t *at = channel_at(c, x, y);
    if (c->sample == LG_SAMPLE_F32) {
        *(float *)at = value;
        return;
    }
    const int top = (1 << c->depth) - 1, nearest = (int)(value + 0.5f);
    const int code = nearest < 0 ? 0 : nearest > top ? top : nearest;
    if (c->sample == LG_SAMPLE_U8)
        *at = (uint8_t)code;
    else
        *(uint16_t *)at = (uint16_t)(code << c->shift);
}

#endif
