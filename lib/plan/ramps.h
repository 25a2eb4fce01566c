/* Sets up the cache of kernels/ramp_cache.h for the programs that suit it. */
#ifndef LG_PLAN_RAMPS_H
#define LG_PLAN_RAMPS_H

#include "plan/plan.h"

/* A lower picture may have fewer pixels than its ramps, and is graded directly. */
enum {
    LG_RAMPS_LEAST_HEIGHT = 1080
};

lg_status lg_plan_use_ramps(lg_plan *plan, lg_error *error);

#endif
