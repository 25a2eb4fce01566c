/* SplitMix64. Each use has a stream of its own, so that threads cannot change what is drawn. */
#ifndef LG_LEARN_RANDOM_H
#define LG_LEARN_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct lg_random {
    uint64_t state;
} lg_random;

static inline uint64_t lg_random_bits(lg_random *r)
{
    uint64_t z = r->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline lg_random lg_random_stream(uint64_t seed, uint64_t number)
{
    lg_random r = {lg_random_bits(&(lg_random){seed}) + number};
    return (lg_random){lg_random_bits(&r)};
}

static inline int lg_random_below(lg_random *r, int count)
{
    return (int)(lg_random_bits(r) % (uint64_t)count);
}

static inline float lg_random_between(lg_random *r, float low, float high)
{
    return low + (high - low) * (float)(lg_random_bits(r) >> 40) * 0x1p-24f;
}

static inline float lg_random_within(lg_random *r, float bound)
{
    return lg_random_between(r, -bound, bound);
}

static inline bool lg_random_chance(lg_random *r, float share)
{
    return lg_random_between(r, 0, 1) < share;
}

#endif
