/* What a picture's RGB values mean, for clips and photos alike. */
#ifndef APP_COLOR_SPACE_H
#define APP_COLOR_SPACE_H

#include "base/bytes.h"

/* Code points of ITU-T H.273, which video streams and PNG's cICP chunk share. */
enum {
    PRIMARIES_BT709 = 1,
    PRIMARIES_BT2020 = 9,
    PRIMARIES_P3 = 12
};
enum {
    TRANSFER_BT709 = 1,
    TRANSFER_LINEAR = 8,
    TRANSFER_SRGB = 13,
    TRANSFER_PQ = 16,
    TRANSFER_HLG = 18
};

/* All zeros means that nothing is stated. */
typedef struct color_space {
    int primaries, transfer;
    span icc; /* an RGB profile, borrowed; empty stands for sRGB */
} color_space;

static inline bool color_space_is_hdr(const color_space *space)
{
    return space->transfer == TRANSFER_PQ || space->transfer == TRANSFER_HLG;
}

#endif
