#ifndef LG_OPS_PAIRS_H
#define LG_OPS_PAIRS_H

#include <lutgrade/ops.h>

#include "operators.h"

/* With both indices every sum in attention is a gather in a fixed order, so none needs atomics. */
struct lg_pairs {
    lg_device device;
    int64_t count;
    lg_pair_index by_query, by_key;
    void *memory; /* on the device: the arrays of both */
};

#endif
