/* A cache of results for 8-bit 4:2:0 and 4:2:2 through formulas, on the CPU. Pixels that share a
 * chroma sample differ only in luma, and a picture has few of the 65,536 pairs of Cb and Cr. So the
 * first pixel with a pair has all 256 lumas graded, as a ramp, and the rest only look theirs up. */
#ifndef LG_KERNELS_RAMP_CACHE_H
#define LG_KERNELS_RAMP_CACHE_H

#include <stdatomic.h>

#include "strip.h"

/* Chroma is not clamped until its mean is taken. So it is kept in eighths of a code, from 1,024
 * codes below neutral to as many above, which leaves 16 bits room for the sum of four. */
enum {
    LG_RAMP_CHROMA_UNIT = 8,
    LG_RAMP_CHROMA_NEUTRAL = 1024 * LG_RAMP_CHROMA_UNIT
};

/* Y', Cb and Cr, by the input's luma. */
typedef struct lg_ramp {
    uint16_t pixels[256][3];
} lg_ramp;

/* 96 MiB of addresses, of which a photo touches about a tenth. Threads may share it. */
typedef struct lg_ramps {
    lg_program program;           /* from three planes of 4:4:4 to a ramp's pixels */
    atomic_uchar states[1 << 16]; /* by Cb and Cr; 0 at first */
    lg_ramp ramps[1 << 16];
} lg_ramps;

/* Both of the program's codings are 8-bit, subsampled alike, and without alpha. */
void lg_grade_ramps(const lg_strip_kernels *kernels, const lg_program *program, lg_ramps *cache,
                    const lg_job *job);

#endif
