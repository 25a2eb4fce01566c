/* Frames and packets in host memory, for the ProRes tests and benchmark. */
#ifndef TESTS_PRORES_FRAME_H
#define TESTS_PRORES_FRAME_H

#include <prores/prores.h>

#include "support/random.h"

/* The planes lie one after another in `samples`, with no padding. */
typedef struct frame {
    prores_format format;
    uint16_t *samples;
    size_t count;
} frame;

typedef struct packet {
    uint8_t *bytes; /* exactly `size` long, for the caller to free */
    size_t size;
} packet;

typedef enum scene {
    SCENE_GRAINY,  /* gradients, edges and grain, all stronger towards the right */
    SCENE_FLAT,    /* one colour in each macroblock */
    SCENE_NOISE,   /* over the legal range */
    SCENE_EXTREME, /* every sample is the lowest or the highest code */
    SCENES
} scene;

/* Progressive BT.709 in the profile's chroma, at 10 bits. */
prores_format format_for(prores_profile profile, int width, int height);

frame frame_new(const prores_format *format);

/* Alpha has long runs, then small steps, then a new value at every sample. */
frame frame_of_scene(const prores_format *format, scene kind, rng *r);

int plane_count(const prores_format *format);
int plane_width(const prores_format *format, int plane);
uint16_t *frame_plane(const frame *f, int plane);

/* The planes of `f`, or of a copy of its samples at another address. */
lg_image frame_image(const frame *f, void *samples);

/* Both need frames of one size. The PSNR is at most that of rounding to a's depth. */
double plane_psnr(const frame *a, const frame *b, int plane);
int largest_difference(const frame *a, const frame *b, int plane);

packet packet_copy(const uint8_t *bytes, size_t size);

#endif
