/* How a gain map is applied, in the three ways that files say it: ISO 21496-1's record, Adobe's
 * XMP, which Ultra HDR uses, and Apple's headroom. */
#ifndef APP_PHOTO_METADATA_GAIN_MAP_H
#define APP_PHOTO_METADATA_GAIN_MAP_H

#include "render/picture.h"

enum {
    GAIN_MIN, /* in stops, at a value of 0 */
    GAIN_MAX,
    GAIN_GAMMA,
    GAIN_BASE_OFFSET,
    GAIN_RESULT_OFFSET,
    GAIN_TERMS
};

/* In linear light, result = (base + base offset) * 2^gain - result offset. */
typedef struct gain_map_formula {
    double base_headroom, result_headroom; /* in stops */
    bool uses_base_space;
    double terms[GAIN_TERMS][3]; /* for R, G and B */
} gain_map_formula;

/* Each is false if the formula is not there, is of a later version, or makes no sense. */
bool gain_map_read_iso(span record, gain_map_formula *f);
bool gain_map_read_xmp(span xmp, gain_map_formula *f);

/* Apple's maps have a curve of their own, so this changes the pixels, which are 8-bit RGB.
 * `headroom` is a ratio. */
bool gain_map_from_apple(const picture *map, double headroom, gain_map_formula *f);

void gain_map_write_iso(const gain_map_formula *f, buffer *record);

/* Adds to the XMP of the map, and to that of its picture. */
void gain_map_write_xmp(const gain_map_formula *f, buffer *own, buffer *main);

#endif
