/* OpenEXR, for C. Its own C interface cannot be trusted with DWA before release 3.1.13, so
 * imf.cpp uses the C++ one. The files that it is given have passed exr_measure. */
#ifndef APP_PHOTO_EXR_IMF_H
#define APP_PHOTO_EXR_IMF_H

#ifdef __cplusplus
extern "C" {
#endif

#include <lutgrade/lutgrade.h>

#include "base/bytes.h"

/* Of the colour that is graded: the first part's that has any, and of its layers the main one. */
typedef struct exr_info {
    lg_window data, display;
    bool is_half, has_alpha, is_grey;
    bool has_other_channels; /* or parts */
    bool has_other_views, has_preview, has_reduced_copies;
    const char *compression;
    double pixel_aspect;
    bool has_chromaticities, has_timecode;
    float primaries[3][2], white[2];
    char color_id[64]; /* its colorInteropID */
    uint32_t timecode; /* as SMPTE packs it */
} exr_info;

/* `headers` is a file up to its tables of offsets. */
bool imf_read_info(span headers, exr_info *info, lg_error *error);

/* `pixels` covers the data window in RGB or RGBA, half or float, as the info says. The first call
 * of this or imf_write sets the number of threads. */
bool imf_read_pixels(span file, const lg_image *pixels, int threads, lg_error *error);

typedef struct exr_output {
    const lg_image *pixels; /* RGB or RGBA */
    /* Its `is_half`, `has_alpha` and `is_grey` describe the pixels. The aspect and the timecode are
     * for a file without `headers`, and the chromaticities and any ID for one that `changes_space`.
     */
    exr_info info;
    span headers;       /* of the source, whose compression and attributes are kept; or empty */
    bool keeps_windows; /* of those. Otherwise the pixels fill both */
    span source;        /* if not empty, the file whose other channels and parts are copied */
    bool changes_space, strips_location, strips_all;
} exr_output;

bool imf_write(const exr_output *output, buffer *file, int threads, lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
