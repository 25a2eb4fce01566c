/* Moves between interleaved and planar vectors. */
#ifndef LG_SIMD_SHUFFLE_H
#define LG_SIMD_SHUFFLE_H

#include "simd/simd.h"

/* Three and LANES have no common factor, so across three interleaved vectors each slot occupies
 * each lane exactly once. Two blends collect a slot, and one permutation puts it in order. */
#define LANES_WITH_SLOT(vector, slot) (0x49249 << ((slot) + 2 * (vector)*LANES) % 3)
#define LANE_OF_PIXEL(pixel, slot) ((3 * (pixel) + (slot)) % LANES)
#define PIXEL_OF_LANE(lane, slot) (11 * ((lane) + LANES - (slot)) % LANES) /* 3 * 11 = 1 mod 32 */

#define COLLECT_SLOT(v, slot)                                                 \
    vpermute(vblend(vblend((v)[0], (v)[1], LANES_WITH_SLOT(1, slot)), (v)[2], \
                    LANES_WITH_SLOT(2, slot)),                                \
             EACH_LANE(LANE_OF_PIXEL, slot))
#define COLLECT_VECTOR(s, vector) \
    vblend(vblend((s)[0], (s)[1], LANES_WITH_SLOT(vector, 1)), (s)[2], LANES_WITH_SLOT(vector, 2))

/* In place: `slots` vectors of whole pixels become one vector for each slot. */
LG_INLINE void vdeinterleave(vfloat v[4], int slots)
{
    if (slots == 2) {
        vunzip(v[0], v[1], &v[0], &v[1]);
    } else if (slots == 3) {
        const vfloat pixels[3] = {v[0], v[1], v[2]};
        v[0] = COLLECT_SLOT(pixels, 0);
        v[1] = COLLECT_SLOT(pixels, 1);
        v[2] = COLLECT_SLOT(pixels, 2);
    } else if (slots == 4) {
        vfloat even[2], odd[2];
        vunzip(v[0], v[1], &even[0], &odd[0]);
        vunzip(v[2], v[3], &even[1], &odd[1]);
        vunzip(even[0], even[1], &v[0], &v[2]);
        vunzip(odd[0], odd[1], &v[1], &v[3]);
    }
}

LG_INLINE void vinterleave(vfloat v[4], int slots)
{
    if (slots == 2) {
        vzip(v[0], v[1], &v[0], &v[1]);
    } else if (slots == 3) {
        const vfloat spread[3] = {vpermute(v[0], EACH_LANE(PIXEL_OF_LANE, 0)),
                                  vpermute(v[1], EACH_LANE(PIXEL_OF_LANE, 1)),
                                  vpermute(v[2], EACH_LANE(PIXEL_OF_LANE, 2))};
        v[0] = COLLECT_VECTOR(spread, 0);
        v[1] = COLLECT_VECTOR(spread, 1);
        v[2] = COLLECT_VECTOR(spread, 2);
    } else if (slots == 4) {
        vfloat even[2], odd[2];
        vzip(v[0], v[2], &even[0], &even[1]);
        vzip(v[1], v[3], &odd[0], &odd[1]);
        vzip(even[0], odd[0], &v[0], &v[1]);
        vzip(even[1], odd[1], &v[2], &v[3]);
    }
}

#endif
