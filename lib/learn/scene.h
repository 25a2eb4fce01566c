/* Makes what a model trains on out of examples: crops, faults, and clips that move over a still. */
#ifndef LG_LEARN_SCENE_H
#define LG_LEARN_SCENE_H

#include "learn.h"
#include "learn/example.h"
#include "learn/random.h"

enum {
    LG_PROBE_SIDE = 32, /* the loss is taken on a grid of pixels */
    LG_PROBES = LG_PROBE_SIDE * LG_PROBE_SIDE
};

/* As shares of the example's side. */
typedef struct lg_crop {
    float left, top, width, height;
} lg_crop;

/* In stops of light, but for the contrast, which is the log2 of a power. */
typedef struct lg_fault {
    float exposure, red, blue, contrast;
    float across, down, outward; /* uneven light: a gradient, and a vignette or backlight */
} lg_fault;

/* Leaves `share` of a picture, and makes the rest this grey. */
typedef struct lg_fade {
    float share, grey;
} lg_fade;

/* Two plain colours: ink where the photo's green is below `level`, and paper elsewhere. */
typedef struct lg_card {
    float level, ink[3], paper[3];
} lg_card;

typedef struct lg_scene {
    const lg_example *example;
    int way; /* see lg_turned */
    lg_crop crop;
    lg_crop probed;        /* where the probes lie: the crop, or a part that all frames show */
    float saturation, hue; /* changes that leave a good photo good; 0 for none */
    lg_fault fault;
    lg_fade fade;
    lg_card card;
    int bars[2]; /* black samples at the left and right of the view, and at its top and bottom */
    bool spoilt, faded, printed;
    bool rounded; /* to 8 bits */
} lg_scene;

/* The whole example as it is. */
lg_scene lg_scene_plain(const lg_example *example);

/* Crops and turns it at random, and varies the colours of a photo that has no edit. */
void lg_scene_vary(lg_scene *s, lg_random *r);

/* Faults of the whole picture, and of uneven light on top of those. */
void lg_scene_spoil(lg_scene *s, lg_random *r);
void lg_scene_shade(lg_scene *s, lg_random *r);

/* What clips hold that is no fault: a fade to black or white, a title card, and black bars. */
void lg_scene_fade(lg_scene *s, lg_random *r);
void lg_scene_print(lg_scene *s, lg_random *r);
void lg_scene_box(lg_scene *s, lg_random *r);

/* Fills `frames` with a pan, zoom and drift of exposure over `s`. */
void lg_scene_film(const lg_scene *s, lg_random *r, lg_scene *frames, int count);

/* Planes of R, G and B: the view that the model gets, and the probes before and as they should be.
 */
void lg_scene_render(const lg_scene *s, float *view, float *before, float *wanted);

#endif
