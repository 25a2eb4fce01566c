#ifndef APP_BASE_TIMECODE_H
#define APP_BASE_TIMECODE_H

#include <stdbool.h>
#include <stdint.h>

/* A frame's timecode as EXR and DPX store it, and SMPTE 12M: from the top, a byte each for the
 * hours, minutes, seconds and frames, in decimal digits. */
typedef struct packed_timecode {
    bool is_set;
    uint32_t packed;
} packed_timecode;

enum {
    TIMECODE_DROPS_FRAMES = 1 << 6
};

#endif
