#ifndef LG_SIMD_STRIP_RGB_H
#define LG_SIMD_STRIP_RGB_H

#include "simd/simd.h"
#include "strip.h"

enum {
    LEAD = 4 /* vectors between finding a table's nodes and loading them, so that the two overlap */
};

typedef struct vrgb {
    vfloat r, g, b;
} vrgb;

LG_INLINE vrgb get(const lg_strip *strip, int i)
{
    return (vrgb){vload(strip->channel[0] + i), vload(strip->channel[1] + i),
                  vload(strip->channel[2] + i)};
}

LG_INLINE void put(lg_strip *strip, int i, vrgb x)
{
    vstore(strip->channel[0] + i, x.r);
    vstore(strip->channel[1] + i, x.g);
    vstore(strip->channel[2] + i, x.b);
}

/* Takes pixels as vload_quads gives them, from offsets + 0 to offsets + 3. */
LG_INLINE vrgb transpose(vfloat p0, vfloat p1, vfloat p2, vfloat p3)
{
    const vfloat rg01 = vzip_low(p0, p1), rg23 = vzip_low(p2, p3);
    const vfloat b01 = vzip_high(p0, p1), b23 = vzip_high(p2, p3);
    return (vrgb){vlow_pairs(rg01, rg23), vhigh_pairs(rg01, rg23), vlow_pairs(b01, b23)};
}

#endif
