/* Changes that leave a good photo good. They teach a model what photographers do on purpose. */
#ifndef LG_LEARN_VARIATION_H
#define LG_LEARN_VARIATION_H

#include "learn/random.h"
#include "learn/samples.h"

/* A colour around an ellipse of the photo, as in a product shot. */
typedef struct lg_backdrop {
    float x, y, width, height; /* as shares of the example; there is none if the width is 0 */
    float color[3];
    float across, down; /* how much brighter it grows from edge to edge */
    float texture;      /* the share of the photo that shows through, as shadows on it */
} lg_backdrop;

/* The photo's bright parts, turned into a pale and nearly neutral sky. */
typedef struct lg_overcast {
    float knee, ramp; /* the brightness at which it begins, and over which it sets in; 0 for none */
    float white[3];   /* what white becomes; over 1, part of the sky is clipped */
    float contrast;   /* that is left in the sky */
} lg_overcast;

typedef struct lg_variation {
    float saturation; /* a factor; 0 makes black and white */
    float hue;        /* in radians */
    float contrast, brightness, lift;
    float toning[3];  /* of the shadows, with the opposite in the highlights */
    float tan;        /* how far the hues of skin are darkened, from 0 to 1 */
    float key;        /* the log2 of a power that makes it high key or, if negative, low key */
    float dimming[3]; /* in a low key: of each channel, from 0 to 1 */
    float vignette;   /* of the corners, likewise */
    lg_overcast overcast;
    lg_backdrop backdrop;
} lg_variation;

/* How far a colour is one that skin can have, from 0 to 1. */
float lg_skin_likeness(float r, float g, float b);

/* `graded` is the chance of an editor's contrast and toning. */
lg_variation lg_variation_draw(float graded, lg_random *r);

/* Dark on purpose: deep shadows in rich colour, often with a vignette or the blue of dusk. */
void lg_variation_make_moody(lg_variation *v, lg_random *r);

/* Bright on purpose: a subject that is rightly exposed, often high key and in muted colour, before
 * a white sweep or under a white sky. */
void lg_variation_make_product_shot(lg_variation *v, lg_random *r);
void lg_variation_make_overcast(lg_variation *v, lg_random *r);

/* For a portrait: a darker skin tone, often in low-key light. */
void lg_variation_darken_skin(lg_variation *v, lg_random *r);

void lg_variation_apply(const lg_variation *v, const lg_samples *s);

#endif
