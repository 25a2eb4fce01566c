/* A seeded generator (SplitMix64), so that a failing case can be run again. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

/* One of many independent sequences. LUTGRADE_TEST_SEED in the environment changes them all. */
rng rng_start(uint64_t sequence);

uint64_t rng_bits(rng *r);
int rng_int(rng *r, int low, int high);              /* both ends included */
double rng_uniform(rng *r, double low, double high); /* `high` excluded */
double rng_normal(rng *r);

#endif
