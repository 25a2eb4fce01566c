/* What the operators' kernels share: wide loads and stores, sums across threads, and launching. */
#ifndef LG_CUDA_OPERATORS_CUH
#define LG_CUDA_OPERATORS_CUH

#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include "math/element.h"
#include "math/silu.h"

#define LG_JOB(type) const __grid_constant__ type

/* The instance of a kernel template whose first parameter is the type. */
#define FOR_TYPE(type, kernel, ...)                           \
    ((type) == LG_OP_F32   ? kernel<LG_OP_F32, ##__VA_ARGS__> \
     : (type) == LG_OP_F16 ? kernel<LG_OP_F16, ##__VA_ARGS__> \
                           : kernel<LG_OP_BF16, ##__VA_ARGS__>)

#define CUDA_TRY(call)             \
    do {                           \
        const int tried_ = (call); \
        if (tried_ != cudaSuccess) \
            return tried_;         \
    } while (0)

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

/* The elements in the widest access, 16 bytes. */
template <lg_op_type TYPE> constexpr int WIDE = 16 / LG_OP_SIZE(TYPE);

static __host__ __device__ inline int64_t divide_up(int64_t n, int64_t by)
{
    return (n + by - 1) / by;
}

/* The least power of two that reaches n, up to `most`. */
static inline int lanes_for(int64_t n, int most)
{
    int lanes = 1;
    while (lanes < n && lanes < most)
        lanes *= 2;
    return lanes;
}

/* Unlike <<<>>>, this returns the error of this launch and of no earlier call. */
template <typename... Parameters>
static int launch(void (*kernel)(Parameters...), int64_t blocks, int threads, size_t shared_bytes,
                  const lg_op_context *context, Parameters... arguments)
{
    if (blocks > INT32_MAX)
        return cudaErrorInvalidConfiguration;
    void *pointers[] = {&arguments...};
    return cudaLaunchKernel(kernel, dim3((unsigned)blocks), dim3(threads), pointers, shared_bytes,
                            (cudaStream_t)context->stream);
}

LG_INLINE int64_t thread_number()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* N elements as they lie in memory. Decoding is a separate step, so that a thread can start all
 * of its loads before it waits for the first. */
template <lg_op_type TYPE, int N> struct pack {
    uint32_t word[N * LG_OP_SIZE(TYPE) / 4];
};

template <lg_op_type TYPE, int N> LG_INLINE float unpack(const pack<TYPE, N> &p, int i)
{
    if constexpr (TYPE == LG_OP_F32)
        return __uint_as_float(p.word[i]);
    else if constexpr (TYPE == LG_OP_BF16)
        return __uint_as_float(i % 2 ? p.word[i / 2] & 0xffff0000 : p.word[i / 2] << 16);
    else
        return lg_half_to_float(p.word[i / 2] >> i % 2 * 16);
}

/* Sets an element that is still zero. */
template <lg_op_type TYPE, int N> LG_INLINE void insert(pack<TYPE, N> &p, int i, uint32_t bits)
{
    if constexpr (TYPE == LG_OP_F32)
        p.word[i] = bits;
    else
        p.word[i / 2] |= bits << i % 2 * 16;
}

template <lg_op_type TYPE> LG_INLINE char *address(const void *data, int64_t at)
{
    return (char *)data + at * LG_OP_SIZE(TYPE);
}

/* One aligned access of 4, 8 or 16 bytes. */
template <int WORDS> LG_INLINE void load_words(uint32_t *word, const void *from)
{
    if constexpr (WORDS == 4) {
        const uint4 v = *(const uint4 *)from;
        word[0] = v.x, word[1] = v.y, word[2] = v.z, word[3] = v.w;
    } else if constexpr (WORDS == 2) {
        const uint2 v = *(const uint2 *)from;
        word[0] = v.x, word[1] = v.y;
    } else {
        word[0] = *(const uint32_t *)from;
    }
}

template <lg_op_type TYPE> LG_INLINE uint32_t encode_word(const float *values, int i)
{
    uint32_t word;
    if constexpr (TYPE == LG_OP_F32) {
        word = __float_as_uint(values[i]);
    } else if constexpr (TYPE == LG_OP_F16) {
        const __half2_raw two = __floats2half2_rn(values[2 * i], values[2 * i + 1]);
        memcpy(&word, &two, sizeof word);
    } else {
        const __nv_bfloat162_raw two = __floats2bfloat162_rn(values[2 * i], values[2 * i + 1]);
        memcpy(&word, &two, sizeof word);
    }
    return word;
}

/* Rounds N values into one aligned access. The intrinsic keeps the compiler from splitting the
 * store. */
template <lg_op_type TYPE, int N> LG_INLINE void store_aligned(void *to, const float *values)
{
    constexpr int WORDS = N * LG_OP_SIZE(TYPE) / 4;
    uint32_t word[WORDS];
    LG_UNROLL
    for (int i = 0; i < WORDS; i++)
        word[i] = encode_word<TYPE>(values, i);
    if constexpr (WORDS == 4)
        __stwb((uint4 *)to, make_uint4(word[0], word[1], word[2], word[3]));
    else if constexpr (WORDS == 2)
        __stwb((uint2 *)to, make_uint2(word[0], word[1]));
    else
        *(uint32_t *)to = word[0];
}

/* Loads the first n of N elements, `stride` apart, and zeros for the rest. n may be any number.
 * That is one access where the layout allows it, so callers need no second kernel for the rest. */
template <lg_op_type TYPE, int N = WIDE<TYPE>>
LG_INLINE pack<TYPE, N> load_pack(const void *data, int64_t at, int64_t n, int64_t stride = 1)
{
    pack<TYPE, N> p = {};
    const char *from = address<TYPE>(data, at);
    if (n >= N && stride == 1 && (uintptr_t)from % sizeof p == 0) {
        load_words<sizeof p / 4>(p.word, from);
    } else if (n > 0) {
        LG_UNROLL
        for (int i = 0; i < N; i++)
            if (i < n)
                insert(p, i, lg_element_bits(from, TYPE, i * stride));
    }
    return p;
}

template <lg_op_type TYPE, int N = WIDE<TYPE>>
LG_INLINE void store_pack(void *data, int64_t at, const float *values, int64_t n,
                          int64_t stride = 1)
{
    char *to = address<TYPE>(data, at);
    if (n >= N && stride == 1 && (uintptr_t)to % sizeof(pack<TYPE, N>) == 0) {
        store_aligned<TYPE, N>(to, values);
    } else if (n > 0) {
        LG_UNROLL
        for (int i = 0; i < N; i++)
            if (i < n)
                lg_element_store(to, TYPE, i * stride, values[i]);
    }
}

LG_INLINE void prefetch(const void *at)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
}

/* The threads of the caller's group, when a warp is split into groups of `lanes`. */
LG_INLINE unsigned group_mask(int lanes)
{
    return ALL_LANES >> (WARP - lanes) << (threadIdx.x % WARP & -lanes);
}

/* Every thread of a group gets the result. `lanes` is a power of two, up to a warp. */
LG_INLINE float group_sum(float value, int lanes = WARP, unsigned mask = ALL_LANES)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(mask, value, distance);
    return value;
}

LG_INLINE float group_max(float value, int lanes = WARP, unsigned mask = ALL_LANES)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(mask, value, distance));
    return value;
}

/* With the hardware's exponential and reciprocal: a few ulps, and more far below zero. */
LG_INLINE float quick_sigmoid(float z)
{
    float power, sigmoid;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(z * -1.44269504f));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(sigmoid) : "f"(1 + power));
    return sigmoid;
}

#endif
