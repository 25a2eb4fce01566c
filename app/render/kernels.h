/* The work of scaling and of drawing a label, one channel at a time. Valid as both C and CUDA. */
#ifndef APP_RENDER_KERNELS_H
#define APP_RENDER_KERNELS_H

#include "render/channel.h"

/* Output sample i is centred on start + (i + 0.5) * ratio, where input sample j spans j to j + 1.
 */
typedef struct axis {
    double start, ratio;
} axis;

typedef struct resampling {
    picture_channel from, to;
    axis x, y;
} resampling;

/* A label's ink, a byte for each pixel of its place. The steps may turn or flip it. */
typedef struct stamp {
    const uint8_t *ink;
    ptrdiff_t step_x, step_y;
    lg_window place;   /* in pixels, on even ones */
    float dark, light; /* what the channel holds for the ground, and for the letters */
} stamp;

/* For the sample at `x` and `y` within the place. The ground lets a quarter of the picture through.
 */
ON_ANY_DEVICE void stamp_sample(const stamp *s, const picture_channel *c, int x, int y)
{
    const float ink =
        (float)s->ink[(x << c->halved_x) * s->step_x + (y << c->halved_y) * s->step_y] / 255;
    x += s->place.x >> c->halved_x;
    y += s->place.y >> c->halved_y;
    const float ground = s->dark + (c->is_alpha ? 0 : channel_load(c, x, y) - s->dark) / 4;
    channel_store(c, x, y, ground + ink * (s->light - ground));
}

#ifdef __CUDACC__
extern "C" {
#endif

/* Both enqueue their work, and return a cudaError_t. `scratch` holds from.width * to.height floats.
 */
int resample_on_cuda(const resampling *r, float *scratch, void *stream);
int stamp_on_cuda(const stamp *s, const picture_channel *c, void *stream);

#ifdef __CUDACC__
}
#endif

#endif
