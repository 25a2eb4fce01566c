/* Convolution with up to four taps, in registers. Part of conv1d.cu.
 *
 * A thread computes a patch of channels by steps. It loads the steps around its patch itself, which
 * costs a hit in L1 and saves all talk between threads. The layouts differ in a patch's shape:
 *
 *   channel-first   1 channel by 16 bytes of steps; a warp's lanes lie along time
 *   channel-last    8 bytes of channels by 8 steps; they lie along the channels
 *
 * A warp walks one segment of one batch row. */
#include "cuda/operators.cuh"
#include "math/conv1d.h"

constexpr int TAPS = 4; /* narrower filters are aligned to the last */
constexpr int HALO = 4; /* TAPS - 1 steps, rounded up to keep loads aligned */
constexpr int SHORT_THREADS = 128;

template <lg_op_type TYPE, bool LAST> struct patch {
    static constexpr int CHANNELS = LAST ? WIDE<TYPE> / 2 : 1, STEPS = LAST ? 8 : WIDE<TYPE>;
    /* Steps -HALO to STEPS + HALO - 1, with the channels fastest. */
    typedef pack<TYPE, (STEPS + 2 * HALO) * CHANNELS> window;
};

struct tiling {
    bool channel_last;
    bool aligned;             /* x and dout allow wide loads */
    int segment;              /* steps */
    int64_t segments, groups; /* along time and along the channels */
};

struct place {
    int64_t b, channel, step, end; /* a thread's first patch, and where its segment ends */
    int64_t part;                  /* the segment's number over all batch rows */
    int stride;                    /* steps to its next patch */
};

template <lg_op_type TYPE, bool LAST>
LG_INLINE place find_place(const lg_conv1d_job &job, const tiling &t)
{
    typedef patch<TYPE, LAST> P;
    const int64_t warp = thread_number() / WARP, lane = threadIdx.x % WARP;
    const int64_t group = LAST ? warp % t.groups : warp / t.segments % t.groups;
    const int64_t segment = LAST ? warp / t.groups % t.segments : warp % t.segments;
    const int64_t b = warp / (t.groups * t.segments), first = segment * t.segment;
    return {b,
            LAST ? (group * WARP + lane) * P::CHANNELS : group,
            LAST ? first : first + lane * P::STEPS,
            min(first + t.segment, job.length),
            b * t.segments + segment,
            LAST ? P::STEPS : WARP * P::STEPS};
}

/* The taps of each channel, then its bias. */
template <int CHANNELS>
LG_INLINE void load_weights(float (*w)[TAPS + 1], const lg_conv1d_job &job, int64_t first)
{
    LG_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        const int64_t channel = min(first + c, job.channels - 1);
        LG_UNROLL
        for (int j = 0; j < TAPS; j++)
            w[c][j] = lg_element_load(
                job.weight.data, job.weight_type,
                lg_view_at(&job.weight, 0, channel, max(j - TAPS + (int)job.width, 0)));
        w[c][TAPS] = job.bias ? lg_element_load(job.bias, job.weight_type, channel) : 0;
    }
}

/* Loads steps FROM to TO - 1 of a window. Steps outside the tensor are `history`, or zero. */
template <lg_op_type TYPE, bool LAST, int FROM, int TO>
LG_INLINE typename patch<TYPE, LAST>::window
load_window(const lg_conv1d_job &job, const lg_op_view &view, const lg_op_view *history,
            bool aligned, const place &at)
{
    typedef patch<TYPE, LAST> P;
    constexpr int SIZE = LG_OP_SIZE(TYPE), HALO_WORDS = HALO * SIZE / 4;
    typename P::window w = {};
    const char *first = address<TYPE>(view.data, lg_view_at(&view, at.b, at.channel, at.step));
    const int left = (int)min(job.length - at.step, (int64_t)TO);
    if (aligned && !(at.step == 0 && history && history->data)) {
        if constexpr (LAST) {
            LG_UNROLL
            for (int i = FROM; i < TO; i++)
                if (i < 0 ? at.step > 0 : i < left)
                    load_words<2>(w.word + 2 * (i + HALO), first + i * view.step * SIZE);
        } else {
            if (FROM < 0 && at.step > 0)
                load_words<HALO_WORDS>(w.word, first - HALO * SIZE);
            load_words<4>(w.word + HALO_WORDS, first);
            if (P::STEPS < left)
                load_words<HALO_WORDS>(w.word + HALO_WORDS + 4, first + 16);
        }
        return w;
    }
    LG_UNROLL
    for (int k = FROM * P::CHANNELS; k < TO * P::CHANNELS; k++) {
        const int i = (k + HALO * P::CHANNELS) / P::CHANNELS - HALO, c = k - i * P::CHANNELS;
        uint32_t bits = 0;
        if (at.channel + c >= job.channels)
            continue;
        if (i < 0 ? at.step > 0 : i < left)
            bits = lg_element_bits(first, TYPE, c * view.channel + i * view.step);
        else if (i < 0 && history && history->data && i + job.state_length >= 0)
            bits = lg_element_bits(history->data, TYPE,
                                   lg_view_at(history, at.b, at.channel + c, i + job.state_length));
        insert(w, k + HALO * P::CHANNELS, bits);
    }
    return w;
}

template <lg_op_type TYPE, bool LAST>
LG_INLINE float element(const typename patch<TYPE, LAST>::window &w, int c, int i)
{
    return unpack(w, (i + HALO) * patch<TYPE, LAST>::CHANNELS + c);
}

/* `values` is [steps][channels]. */
template <lg_op_type TYPE, bool LAST>
LG_INLINE void store_patch(const lg_conv1d_job &job, const lg_op_view &view, const place &at,
                           const float *values)
{
    typedef patch<TYPE, LAST> P;
    const int64_t first = lg_view_at(&view, at.b, at.channel, at.step);
    if constexpr (LAST) {
        LG_UNROLL
        for (int i = 0; i < P::STEPS; i++)
            store_pack<TYPE, P::CHANNELS>(
                view.data, first + i * view.step, values + i * P::CHANNELS,
                at.step + i < job.length ? job.channels - at.channel : 0, view.channel);
    } else {
        store_pack<TYPE>(view.data, first, values, job.length - at.step, view.step);
    }
}

/* Bit TAPS * i + j says whether tap j counts for output i of the patch. It is clear for the taps
 * that a narrow filter lacks, across sequences, and for every tap of padding or past the end. */
template <int OUTPUTS> LG_INLINE uint64_t tap_mask(const lg_conv1d_job &job, const place &at)
{
    const int outputs = (int)min(job.length - at.step, (int64_t)OUTPUTS);
    uint64_t mask = (0xf0 >> job.width & 0xf) * 0x1111111111111111 & ((1ull << TAPS * outputs) - 1);
    if (!job.seq_idx)
        return mask;
    int32_t id[OUTPUTS + TAPS - 1];
    LG_UNROLL
    for (int i = 1 - TAPS; i < OUTPUTS; i++)
        id[i + TAPS - 1] =
            (i < 0 ? at.step > 0 : i < outputs) ? job.seq_idx[at.b * job.length + at.step + i] : -1;
    LG_UNROLL
    for (int k = 0; k < OUTPUTS * TAPS; k++)
        if (id[k / TAPS + TAPS - 1] < 0 || id[k / TAPS + k % TAPS] != id[k / TAPS + TAPS - 1])
            mask &= ~(1ull << k);
    return mask;
}

LG_INLINE bool counts(uint64_t mask, int i, int tap)
{
    return mask >> (TAPS * i + tap) & 1;
}

template <lg_op_type TYPE, bool LAST>
LG_INLINE float convolve(const float *w, const typename patch<TYPE, LAST>::window &x, uint64_t mask,
                         int c, int i)
{
    float z = w[TAPS];
    LG_UNROLL
    for (int j = 0; j < TAPS; j++)
        if (counts(mask, i, j))
            z = fmaf(w[j], element<TYPE, LAST>(x, c, i + j - (TAPS - 1)), z);
    return z;
}

template <lg_op_type TYPE, bool LAST>
static __global__ void __launch_bounds__(SHORT_THREADS)
    conv1d_short_forward(LG_JOB(lg_conv1d_job) job, tiling t)
{
    typedef patch<TYPE, LAST> P;
    place at = find_place<TYPE, LAST>(job, t);
    if (at.b >= job.batch || at.channel >= job.channels)
        return;
    float w[P::CHANNELS][TAPS + 1];
    load_weights<P::CHANNELS>(w, job, at.channel);
    for (; at.step < at.end; at.step += at.stride) {
        const auto x =
            load_window<TYPE, LAST, 1 - TAPS, P::STEPS>(job, job.x, &job.before, t.aligned, at);
        const uint64_t mask = tap_mask<P::STEPS>(job, at);
        float out[P::STEPS * P::CHANNELS];
        LG_UNROLL
        for (int k = 0; k < P::STEPS * P::CHANNELS; k++) {
            const int i = k / P::CHANNELS, c = k % P::CHANNELS;
            out[k] = counts(mask, i, TAPS - 1) ? convolve<TYPE, LAST>(w[c], x, mask, c, i) : 0;
        }
        if (job.silu) {
            LG_UNROLL
            for (int k = 0; k < P::STEPS * P::CHANNELS; k++)
                out[k] *= quick_sigmoid(out[k]);
        }
        store_patch<TYPE, LAST>(job, job.out, at, out);
    }
}

/* Sets dx, as [steps][channels], and adds to dw, which is laid out like the weights. */
template <lg_op_type TYPE, bool LAST>
LG_INLINE void backward_patch(float *dx, float (*dw)[TAPS + 1], const float (*w)[TAPS + 1],
                              const lg_conv1d_job &job, const tiling &t, const place &at)
{
    typedef patch<TYPE, LAST> P;
    constexpr int OUTPUTS = P::STEPS + TAPS - 1; /* that the patch's inputs reach */
    const auto x =
        load_window<TYPE, LAST, 1 - TAPS, OUTPUTS>(job, job.x, &job.before, t.aligned, at);
    const auto dout = load_window<TYPE, LAST, 0, OUTPUTS>(job, job.dout, NULL, t.aligned, at);
    const uint64_t mask = tap_mask<OUTPUTS>(job, at);
    LG_UNROLL
    for (int k = 0; k < P::STEPS * P::CHANNELS; k++)
        dx[k] = 0;
    LG_UNROLL
    for (int k = 0; k < OUTPUTS * P::CHANNELS; k++) {
        const int i = k / P::CHANNELS, c = k % P::CHANNELS;
        const float z = convolve<TYPE, LAST>(w[c], x, mask, c, i);
        const float g =
            element<TYPE, LAST>(dout, c, i) * (job.silu ? lg_silu_slope(z, quick_sigmoid(z)) : 1);
        LG_UNROLL
        for (int j = 0; j < TAPS; j++) {
            const int p = i + j - (TAPS - 1);
            if (p >= 0 && p < P::STEPS && counts(mask, i, j))
                dx[p * P::CHANNELS + c] += w[c][j] * g;
            if (i < P::STEPS && counts(mask, i, j))
                dw[c][j] += g * element<TYPE, LAST>(x, c, p);
        }
        if (i < P::STEPS && counts(mask, i, TAPS - 1))
            dw[c][TAPS] += g;
    }
}

template <lg_op_type TYPE, bool LAST>
LG_INLINE void add_final_gradient(float *dx, const lg_conv1d_job &job, const place &at)
{
    typedef patch<TYPE, LAST> P;
    const int64_t first_slot = at.step - (job.length - job.state_length);
    if (!job.dafter.data || first_slot + P::STEPS <= 0)
        return;
    LG_UNROLL
    for (int k = 0; k < P::STEPS * P::CHANNELS; k++) {
        const int64_t slot = first_slot + k / P::CHANNELS, channel = at.channel + k % P::CHANNELS;
        if (slot >= 0 && slot < job.state_length && channel < job.channels)
            dx[k] += lg_element_load(job.dafter.data, TYPE,
                                     lg_view_at(&job.dafter, at.b, channel, slot));
    }
}

/* Leaves each segment's share of dweight and dbias in `shares`: [parts, width + 1, channels]. */
template <lg_op_type TYPE, bool LAST>
static __global__ void __launch_bounds__(SHORT_THREADS)
    conv1d_short_backward(LG_JOB(lg_conv1d_job) job, tiling t, float *shares)
{
    typedef patch<TYPE, LAST> P;
    place at = find_place<TYPE, LAST>(job, t);
    if (at.b >= job.batch || at.channel >= job.channels)
        return;
    float w[P::CHANNELS][TAPS + 1], dw[P::CHANNELS][TAPS + 1] = {};
    load_weights<P::CHANNELS>(w, job, at.channel);
    for (; at.step < at.end; at.step += at.stride) {
        float dx[P::STEPS * P::CHANNELS];
        backward_patch<TYPE, LAST>(dx, dw, w, job, t, at);
        add_final_gradient<TYPE, LAST>(dx, job, at);
        if (job.dx.data)
            store_patch<TYPE, LAST>(job, job.dx, at, dx);
    }
    LG_UNROLL
    for (int k = 0; k < (TAPS + 1) * P::CHANNELS; k++) {
        const int j = k / P::CHANNELS, c = k % P::CHANNELS, tap = j - TAPS + (int)job.width;
        const float share = LAST ? dw[c][j] : group_sum(dw[c][j]);
        if (tap >= 0 && at.channel + c < job.channels && (LAST || threadIdx.x % WARP == 0))
            shares[(at.part * (job.width + 1) + tap) * job.channels + at.channel + c] = share;
    }
}

/* Whether a view is made of whole, aligned packs along the layout's fast axis. */
static bool is_aligned(const lg_conv1d_job &job, const lg_op_view &view, bool channel_last)
{
    const int64_t counts =
        view.batch | (channel_last ? view.step | job.channels : view.channel | job.length);
    return !view.data ||
           ((channel_last ? view.channel : view.step) == 1 &&
            ((uintptr_t)view.data | counts * LG_OP_SIZE(job.type)) % (channel_last ? 8 : 16) == 0);
}

static tiling tile_short(const lg_conv1d_job &job)
{
    tiling t;
    t.channel_last = job.x.channel == 1 && job.x.step != 1;
    t.aligned = is_aligned(job, job.x, t.channel_last) && is_aligned(job, job.dout, t.channel_last);
    t.segment = t.channel_last ? 128 : 4096;
    t.segments = divide_up(job.length, t.segment);
    t.groups =
        t.channel_last ? divide_up(job.channels * LG_OP_SIZE(job.type), 8 * WARP) : job.channels;
    return t;
}

static int64_t short_blocks(const lg_conv1d_job &job, const tiling &t)
{
    return divide_up(job.batch * t.groups * t.segments * WARP, SHORT_THREADS);
}
