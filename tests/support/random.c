#include "support/random.h"

#include <math.h>
#include <stdlib.h>

rng rng_start(uint64_t sequence)
{
    const char *seed = getenv("LUTGRADE_TEST_SEED");
    rng r = {(seed ? strtoull(seed, NULL, 10) : 1) << 32 ^ sequence};
    return (rng){rng_bits(&r)};
}

uint64_t rng_bits(rng *r)
{
    uint64_t z = r->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

int rng_int(rng *r, int low, int high)
{
    return (int)(low + (int64_t)(rng_bits(r) % (uint64_t)((int64_t)high - low + 1)));
}

double rng_uniform(rng *r, double low, double high)
{
    return low + (high - low) * (double)(rng_bits(r) >> 11) * 0x1p-53;
}

double rng_normal(rng *r)
{
    const double radius = sqrt(-2 * log(1 - rng_uniform(r, 0, 1)));
    return radius * cos(rng_uniform(r, 0, 2 * M_PI));
}
