/* A thread for each sample. Lanczos weights are computed as they are needed, which costs about as
 * much as loading them would. */
#include "render/kernels.h"

namespace
{

constexpr int LOBES = 3, BLOCK_WIDTH = 64, BLOCK_HEIGHT = 4;

__device__ float lanczos(float t)
{
    constexpr float PI_SQUARED = 9.8696044f;
    return fabsf(t) < 1e-4f ? 1 : LOBES * sinpif(t) * sinpif(t / LOBES) / (PI_SQUARED * t * t);
}

/* Output sample `i` along one axis. Beyond its `size` samples the input is mirrored, as in zimg. */
template <typename Load> __device__ float filter(axis a, int i, int size, Load load)
{
    const double centre = a.start + (i + 0.5) * a.ratio - 0.5, spread = fmax(a.ratio, 1.0);
    const int first = (int)ceil(centre - LOBES * spread),
              last = (int)floor(centre + LOBES * spread);
    const float step = (float)(1 / spread), offset = (float)(first - centre) * step;
    float sum = 0, total = 0;
    for (int j = first; j <= last; j++) {
        const int mirrored = j < 0 ? -1 - j : j >= size ? 2 * size - 1 - j : j;
        const float weight = lanczos(offset + (float)(j - first) * step);
        sum += weight * load(min(max(mirrored, 0), size - 1));
        total += weight;
    }
    return sum / total;
}

__device__ int2 thread_place()
{
    return {(int)(blockIdx.x * BLOCK_WIDTH + threadIdx.x),
            (int)(blockIdx.y * BLOCK_HEIGHT + threadIdx.y)};
}

__global__ void resample_down(resampling r, float *scratch)
{
    const int2 at = thread_place();
    if (at.x < r.from.width && at.y < r.to.height)
        scratch[(size_t)at.y * r.from.width + at.x] =
            filter(r.y, at.y, r.from.height, [&](int y) { return channel_load(&r.from, at.x, y); });
}

__global__ void resample_across(resampling r, const float *scratch)
{
    const int2 at = thread_place();
    const float *row = scratch + (size_t)at.y * r.from.width;
    if (at.x < r.to.width && at.y < r.to.height)
        channel_store(&r.to, at.x, at.y,
                      filter(r.x, at.x, r.from.width, [&](int x) { return row[x]; }));
}

__global__ void stamp_samples(stamp s, picture_channel c)
{
    const int2 at = thread_place();
    if (at.x < s.place.width >> c.halved_x && at.y < s.place.height >> c.halved_y)
        stamp_sample(&s, &c, at.x, at.y);
}

dim3 grid_for(int width, int height)
{
    return {(unsigned)(width + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
            (unsigned)(height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT};
}

constexpr dim3 BLOCK = {BLOCK_WIDTH, BLOCK_HEIGHT};

} // namespace

int resample_on_cuda(const resampling *r, float *scratch, void *stream)
{
    resample_down<<<grid_for(r->from.width, r->to.height), BLOCK, 0, (cudaStream_t)stream>>>(
        *r, scratch);
    resample_across<<<grid_for(r->to.width, r->to.height), BLOCK, 0, (cudaStream_t)stream>>>(
        *r, scratch);
    return cudaGetLastError();
}

int stamp_on_cuda(const stamp *s, const picture_channel *c, void *stream)
{
    stamp_samples<<<grid_for(s->place.width, s->place.height), BLOCK, 0, (cudaStream_t)stream>>>(
        *s, *c);
    return cudaGetLastError();
}
