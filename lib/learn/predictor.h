#ifndef LG_LEARN_PREDICTOR_H
#define LG_LEARN_PREDICTOR_H

#include "grade/plan.h"
#include "learn/network.h"

enum {
    LG_TONE_NODES = 1021 /* so that 8-bit values fall on nodes */
};

/* What one model of a plan keeps from frame to frame. The pointers are to the plan's device. */
typedef struct lg_follower {
    lg_network network;
    int size;                  /* of its table, a side */
    lg_var ramp, grid, depths; /* where its curves and its table are evaluated */
    lg_verdict taps;
    float *past_controls, *past_context;
    lg_shot *shot;
    lg_node *curves, *table;
    float *context;
} lg_follower;

struct lg_predictor {
    const lg_plan *plan;
    lg_program program; /* the plan's, with the models' tables filled in */
    lg_follower *followers[LG_MAX_STEPS];
    lg_engine engine, host;
    float *view;
    bool has_frame, continues;
};

#endif
