#ifndef LG_X86_STRIP_RGB_H
#define LG_X86_STRIP_RGB_H

#include "strip.h"
#include "x86/simd.h"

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

#endif
