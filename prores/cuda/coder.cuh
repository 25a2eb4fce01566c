/* Codes a slice's components with one warp. Its lanes first gather tokens into shared memory, then
 * take a token each. The codes go to a sink, which counts them or writes them. */
#ifndef PRORES_CUDA_CODER_CUH
#define PRORES_CUDA_CODER_CUH

#include "cuda/threads.cuh"

constexpr int BATCH_ROWS = 8; /* of 32 positions, loaded before any is used */
constexpr int BATCH = BATCH_ROWS * WARP;

/* ---- Sinks. Every lane makes every call; one with nothing to add puts an empty code ---- */

struct bit_counter {
    uint32_t length = 0;

    __device__ void put(code c)
    {
        length += c.length;
    }

    /* Ends a component, and returns its bytes. */
    __device__ int finish()
    {
        const int bytes = (warp_sum(length) + 7) / 8;
        length = 0;
        return bytes;
    }
};

constexpr int WINDOW_WORDS = 256;
constexpr int MAX_PUT_WORDS = 56 + 3; /* 56 bits a lane, from anywhere in a word */

struct bit_writer {
    uint32_t *window;            /* WINDOW_WORDS of shared memory, 0 beyond `length` */
    uint8_t *out;                /* where the window's first byte goes */
    int length = 0, flushed = 0; /* bits in the window; bytes of the component before it */

    __device__ bit_writer(uint32_t *shared, uint8_t *first) : window(shared), out(first)
    {
        for (int i = lane_index(); i < WINDOW_WORDS; i += WARP)
            window[i] = 0;
        __syncwarp();
    }

    __device__ void put(code c)
    {
        const int end = warp_scan(c.length), start = length + end - c.length;
        if (c.length) {
            const uint64_t bits = c.bits << (64 - c.length);
            const uint32_t high = bits >> 32, low = (uint32_t)bits, skew = start % 32;
            uint32_t *word = window + start / 32;
            atomicOr(word, high >> skew);
            if (skew + c.length > 32)
                atomicOr(word + 1, __funnelshift_r(low, high, skew));
            if (skew + c.length > 64)
                atomicOr(word + 2, __funnelshift_r(0, low, skew));
        }
        length += __shfl_sync(ALL_LANES, end, WARP - 1);
        if (length > 32 * (WINDOW_WORDS - MAX_PUT_WORDS)) {
            flush(length / 32 * 4, window + length / 32);
            length %= 32;
        }
    }

    __device__ int finish()
    {
        flush((length + 7) / 8, window + WINDOW_WORDS - 1);
        const int bytes = flushed;
        length = flushed = 0;
        return bytes;
    }

    /* Writes out the first bytes, and starts the window again with the word at `keep`. */
    __device__ void flush(int bytes, const uint32_t *keep)
    {
        __syncwarp();
        for (int i = lane_index(); i < bytes; i += WARP)
            out[i] = window[i / 4] >> (24 - i % 4 * 8);
        const uint32_t kept = *keep;
        __syncwarp();
        for (int i = lane_index(); i <= bytes / 4; i += WARP)
            window[i] = i == 0 ? kept : 0;
        __syncwarp();
        out += bytes;
        flushed += bytes;
    }
};

/* ---- Tokens ---- */

constexpr int QUEUE_WORDS = 2 + WARP + BATCH;

/* Tokens that wait for their codes, after the last two that have had them. */
struct token_queue {
    int32_t *tokens;
    int count = 0;

    __device__ token_queue(int32_t *shared, int32_t previous, int32_t earlier) : tokens(shared + 2)
    {
        if (lane_index() < 2)
            shared[lane_index()] = lane_index() ? previous : earlier;
    }

    __device__ void push(bool wanted, int32_t token)
    {
        const uint32_t mask = __ballot_sync(ALL_LANES, wanted);
        if (wanted)
            tokens[count + __popc(mask & ((1u << lane_index()) - 1))] = token;
        count += __popc(mask);
    }

    /* Codes whole warps of tokens, and the rest too if they are the `last`. */
    template <typename Sink, typename Coder>
    __device__ void drain(Sink &sink, bool last, Coder coder)
    {
        const int taken = last ? count : count / WARP * WARP;
        __syncwarp();
        for (int first = 0; first < taken; first += WARP) {
            const int i = first + lane_index();
            sink.put(i < taken ? coder(tokens[i], tokens[i - 1], tokens[i - 2]) : code{});
        }
        count -= taken;
        const int32_t waiting = lane_index() < count ? tokens[taken + lane_index()] : 0;
        const int32_t context = tokens[taken - 2 + lane_index() % 2];
        __syncwarp();
        tokens[lane_index()] = waiting;
        if (lane_index() < 2)
            tokens[lane_index() - 2] = context;
        __syncwarp();
    }
};

/* ---- Components. Each returns its bytes; `shared` has QUEUE_WORDS ---- */

template <typename Sink>
INLINE void code_dc(Sink &sink, const quantizer *q, const int16_t *coefficients, int blocks)
{
    const int lane = lane_index();
    const int32_t token = dc_token(q, coefficients[min(lane, blocks - 1)]);
    const int32_t previous = __shfl_up_sync(ALL_LANES, token, 1);
    const int32_t earlier = __shfl_up_sync(ALL_LANES, token, 2);
    const codeword word = lane == 0
                              ? first_dc_code(token)
                              : dc_code(token, previous, lane == 1 ? dc_seed(previous) : earlier);
    sink.put(lane < blocks ? code{word.bits, word.length} : code{});
}

template <typename Sink>
INLINE int code_coefficients(Sink &sink, int32_t *shared, const quantizer *q,
                             const int16_t *coefficients, int block_log2)
{
    const int blocks = 1 << block_log2, end = 64 * blocks;
    code_dc(sink, q, coefficients, blocks);
    token_queue queue(shared, ac_seed(blocks, 1), ac_seed(blocks, 2));
    for (int first = 0; first < end; first += BATCH) {
        int values[BATCH_ROWS];
        divisor divisors[BATCH_ROWS];
        UNROLL
        for (int row = 0; row < BATCH_ROWS; row++) {
            const int i = first + row * WARP + lane_index();
            values[row] = i < end ? __ldg(coefficients + i) : 0;
            divisors[row] = q->ac[(i >> block_log2) % 64];
        }
        UNROLL
        for (int row = 0; row < BATCH_ROWS; row++) {
            const int i = first + row * WARP + lane_index();
            queue.push(ac_is_coded(divisors[row], values[row]) && (row > 0 || i >= blocks),
                       ac_token(divisors[row], values[row], i));
        }
        queue.drain(sink, first + BATCH >= end,
                    [](int32_t token, int32_t previous, int32_t earlier) {
                        return ac_code(token, previous, earlier);
                    });
    }
    return sink.finish();
}

template <typename Sink>
INLINE int code_alpha(Sink &sink, int32_t *shared, const region &r, int depth)
{
    const int width_log2 = r.block_log2 + 2, samples = 16 << width_log2;
    const auto alpha_at = [&](int i) {
        return widen_alpha(region_sample(&r, i % (1 << width_log2), i >> width_log2), depth);
    };
    token_queue queue(shared, ALPHA_SEED, 0);
    for (int first = 0; first < samples; first += BATCH) {
#pragma unroll 4
        for (int row = 0; row < BATCH_ROWS; row++) {
            const int i = first + row * WARP + lane_index(), alpha = alpha_at(i);
            queue.push(i == 0 || alpha != alpha_at(max(i - 1, 0)), make_token(i, alpha));
        }
        const bool last = first + BATCH == samples;
        queue.push(last && lane_index() == 0, make_token(samples, 0));
        queue.drain(sink, last, [=](int32_t token, int32_t previous, int32_t) {
            return alpha_code(token, previous, samples);
        });
    }
    return sink.finish();
}

#endif
