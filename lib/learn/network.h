/* The model as a computation, the same in training and in use:
 *
 *     view -> lg_extract_features -> lg_network_predict -> (smoothed over time) -> lg_network_grade
 */
#ifndef LG_LEARN_NETWORK_H
#define LG_LEARN_NETWORK_H

#include "learn/layers.h"
#include "learn/model.h"

typedef struct lg_network {
    lg_tape tape;
    int pictures; /* the batch size */
    lg_var parameters[LG_PARAMETERS];
    lg_var base;
    int base_size;
    lg_var windows, ones, blur;
    lg_pairs *pairs;
    int pair_count;
} lg_network;

/* A failure is recorded in the tape's engine. Close the network even after one. */
void lg_network_open(lg_network *n, lg_device device, lg_cpu_level level, int pictures);
void lg_network_close(lg_network *n);

/* Borrows device memory laid out as lg_model's weights. `gradients` may be NULL. */
void lg_network_bind(lg_network *n, float *weights, float *gradients, int base_size);

/* Fills one picture's tokens and statistics from its view. */
void lg_extract_features(lg_engine *e, const float *view, float *tokens, float *statistics);

/* What the network predicts, with a row for each picture. */
typedef struct lg_network_output {
    lg_var controls; /* [pictures, LG_CONTROLS] */
    lg_var context;  /* [pictures, LG_TOKENS] */
} lg_network_output;

/* tokens: [pictures * LG_TOKENS, LG_TOKEN_FEATURES]. statistics: [pictures, LG_STATISTICS]. */
lg_network_output lg_network_predict(lg_network *n, lg_var tokens, lg_var statistics);

/* The temporal filter for each part of the output, [channels, LG_TAPS]. Taps are positive and sum
 * to 1, so a still is graded as a clip that never changes. */
lg_network_output lg_network_taps(lg_network *n);

/* The two halves of a grade. Colours are [pictures, 3 * pixels], and the context has a value for
 * each pixel. `global` receives what each picture's 3D table adds to the base. */
lg_var lg_network_tone(lg_network *n, lg_var controls, lg_var colors);
lg_var lg_network_grade(lg_network *n, lg_var controls, lg_var toned, lg_var context,
                        lg_var *global);

#endif
