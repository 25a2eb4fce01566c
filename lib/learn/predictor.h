#ifndef LG_LEARN_PREDICTOR_H
#define LG_LEARN_PREDICTOR_H

#include "learn/network.h"
#include "plan/plan.h"

/* What one model of a plan keeps from frame to frame. The pointers are to the device's memory. */
typedef struct lg_model_state {
    lg_network network;
    int size;                  /* of its table, a side */
    lg_var ramp, grid, depths; /* where its curves and its table are evaluated */
    lg_network_output taps;
    float *past_controls, *past_context;
    lg_shot *shot;
    lg_node *curves, *table;
    float *context;
} lg_model_state;

struct lg_predictor {
    lg_prediction prediction; /* must be first */
    /* By slot: the model, its step in the plan's look, and its state. */
    const lg_model *models[LG_MODEL_SLOTS];
    int steps[LG_MODEL_SLOTS];
    lg_model_state *states[LG_MODEL_SLOTS];
    lg_engine engine, host;
    float *view;
    bool continues; /* the next frame follows the last one */
};

#endif
