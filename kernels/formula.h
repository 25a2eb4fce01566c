/* The parameters of the stages that are formulas. math/formulas.h has their arithmetic. */
#ifndef LG_KERNELS_FORMULA_H
#define LG_KERNELS_FORMULA_H

#include <stdbool.h>

#include "polynomial.h"

/* A program with formulas reads a float that is NaN as 0, and any greater magnitude as this. Powers
 * and exponentials stop here too, which leaves the stages between them room to work. */
#define LG_LARGEST_LOG2 64
#define LG_LARGEST 0x1p64f

typedef enum lg_curve_function {
    LG_CURVE_LOG2, /* of at least FLT_MIN */
    LG_CURVE_EXP2,
    LG_CURVE_POWER /* 0 for a base under FLT_MIN */
} lg_curve_function;

/* y = x < toe_end ? toe_slope * x + toe_offset : out_scale * f(in_scale * x + in_offset) +
 * out_offset With no toe, toe_end is -INFINITY. */
typedef struct lg_curve_channel {
    float in_scale, in_offset, out_scale, out_offset;
    float toe_end, toe_slope, toe_offset;
    float exponent; /* LG_CURVE_POWER */
} lg_curve_channel;

/* CLF's Log and Exponent nodes, ICC's parametric curves, and most cameras' curves. */
typedef struct lg_curve_stage {
    lg_curve_channel channels[3];
    lg_curve_function function;
    bool mirror;                     /* y(-x) = -y(x) */
    const lg_polynomial *polynomial; /* if set, the vector kernels follow it */
} lg_curve_stage;

/* The transfer functions that an lg_curve_stage cannot hold. */
typedef enum lg_fixed_curve {
    LG_FIXED_PQ,  /* light of 1 is 10,000 nits */
    LG_FIXED_HLG, /* scene light, from 0 to 1 */
    LG_FIXED_APPLE_LOG,
    LG_FIXED_NLOG,
    LG_FIXED_ACESCC
} lg_fixed_curve;

typedef struct lg_transfer_stage {
    lg_fixed_curve curve;
    bool encode; /* from light to signal */
} lg_transfer_stage;

typedef struct lg_clamp_stage {
    float low, high; /* either may be infinite */
} lg_clamp_stage;

/* The numbers are those of the forward correction, even in reverse. */
typedef struct lg_cdl_stage {
    float slope[3], offset[3], power[3], saturation;
    bool clamp, reverse;
} lg_cdl_stage;

/* HLG's system gamma: multiplies the colour by a power of its luminance. */
typedef struct lg_ootf_stage {
    float weights[3], exponent;
} lg_ootf_stage;

/* Takes linear light into 0..1. It is unchanged up to `knee`, and reaches 1 at `peak`. */
typedef struct lg_tone_stage {
    float knee, peak; /* knee < 1 <= peak */
    float weights[3]; /* TONE_MAP: of luminance */
    bool reverse;
} lg_tone_stage;

/* How a rendering eases colours into gamut: from this saturation on. */
#define LG_GAMUT_EDGE 0.92

/* Between the linear light of a picture and that of a look, in which 1 is SDR white. CARRY's
 * matrix leads to the look's primaries, and RESTORE's back. */
typedef struct lg_carry_stage {
    float matrix[3][3];
    float peak; /* of the picture */
} lg_carry_stage;

#endif
