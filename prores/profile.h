/* What tells the profiles apart: a rate, and how it is shared among frequencies. */
#ifndef PRORES_PROFILE_H
#define PRORES_PROFILE_H

#include <prores/prores.h>

typedef struct profile_settings {
    int bits_per_mb;
    int finest_scale, usual_scale; /* quantiser scales, of at most 8 */
    uint8_t weights[2][64];        /* luma and chroma, in raster order */
} profile_settings;

profile_settings prores_profile_settings(prores_profile profile, int macroblocks, int depth);

#endif
