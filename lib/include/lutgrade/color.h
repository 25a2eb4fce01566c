/* Colour spaces, the conversions between them, and a colourist's primary corrections. Each becomes
 * a step of a look. base.h has the rules for every call, and docs/spaces.md the mathematics.
 *
 *     lg_color_space slog3 = {.struct_size = sizeof slog3}, bt709 = slog3;
 *
 *     lg_color_space_from_name("slog3", &slog3, &error);
 *     lg_color_space_from_name("bt709", &bt709, &error);
 *     lg_look_add_exposure(look, &slog3, 0.5f, 1.0f, &error);
 *     lg_look_add_conversion(look, &slog3, &bt709, &error);
 */
#ifndef LUTGRADE_COLOR_H
#define LUTGRADE_COLOR_H

#include <lutgrade/lutgrade.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Spaces ---- */

typedef enum lg_color_kind {
    LG_COLOR_SDR = 1,  /* light on a display whose white is 1 */
    LG_COLOR_HDR = 2,  /* light on a display with room above white, which is 203 nits */
    LG_COLOR_SCENE = 3 /* light in front of the camera, with grey at 0.18 */
} lg_color_kind;

typedef enum lg_transfer {
    LG_TRANSFER_LINEAR = 1, /* for any kind of space. In HDR, 1 is 203 nits */
    /* SDR */
    LG_TRANSFER_PARAMETRIC = 2,
    LG_TRANSFER_SRGB = 3,
    LG_TRANSFER_BT1886 = 4, /* gamma 2.4 */
    /* HDR */
    LG_TRANSFER_PQ = 5,
    LG_TRANSFER_HLG = 6, /* on a display of 1,000 nits */
    /* Scene */
    LG_TRANSFER_SLOG3 = 7,
    LG_TRANSFER_VLOG = 8,
    LG_TRANSFER_CLOG2 = 9,
    LG_TRANSFER_CLOG3 = 10,
    LG_TRANSFER_LOGC3 = 11, /* at EI 800 */
    LG_TRANSFER_LOGC4 = 12,
    LG_TRANSFER_APPLE_LOG = 13,
    LG_TRANSFER_LOG3G10 = 14,
    LG_TRANSFER_BMD_GEN5 = 15,
    LG_TRANSFER_DAVINCI_INTERMEDIATE = 16,
    LG_TRANSFER_DLOG = 17,
    LG_TRANSFER_FLOG = 18,
    LG_TRANSFER_FLOG2 = 19,
    LG_TRANSFER_NLOG = 20,
    LG_TRANSFER_ACESCCT = 21,
    LG_TRANSFER_ACESCC = 22,
    LG_TRANSFER_SLOG2 = 23,
    LG_TRANSFER_GP_LOG2 = 24
} lg_transfer;

/* A plain value: copy it freely. Fill one in yourself for a space with no name, such as an ICC
 * profile's. A call that is given an impossible one fails with LG_ERROR_ARGUMENT. */
typedef struct lg_color_space {
    size_t struct_size;
    lg_color_kind kind;
    lg_transfer transfer;
    /* LG_TRANSFER_PARAMETRIC: g, a, b, c, d, e and f of ICC's parametric curve type 4. Light is
     * (a * x + b)^g + e from x = d up, and c * x + f below. A pure gamma has only g, and a = 1. */
    float curve[7];
    float primaries[3][2], white[2]; /* CIE x and y. Conversions take white to white */
    float peak_nits;                 /* HDR: the brightest content, 1 to 10,000. 0 means 1,000 */
} lg_color_space;

/* The names of the built-in spaces, such as "srgb", "pq" and "slog3". NULL past the last. */
LG_API const char *lg_color_space_builtin_name(int index);

/* Set `space->struct_size` first. Any other name is LG_ERROR_ARGUMENT. */
LG_API lg_status lg_color_space_from_name(const char *name, lg_color_space *space, lg_error *error);

/* The same from the code points of ITU-T H.273. The cameras' curves of BT.709, BT.601, BT.2020 and
 * SMPTE 240M give LG_TRANSFER_BT1886, on which they are shown. Linear light gives a scene space.
 * A code that is unspecified, reserved or has no such space is LG_ERROR_ARGUMENT. */
LG_API lg_status lg_color_space_from_cicp(int primaries, int transfer, lg_color_space *space,
                                          lg_error *error);

typedef struct lg_color_space_info {
    size_t struct_size;
    const char *name;        /* the built-in space that it equals within rounding, or NULL */
    int primaries, transfer; /* H.273 code points; 2 where there is none */
    int wide_gamut;          /* nonzero if it reaches well beyond BT.709, as BT.601 does not */
    int full_range; /* nonzero if the maker defines the curve on the whole range of codes */
    float curve[7]; /* SDR or linear: the transfer as ICC's parameters; otherwise zeros */
} lg_color_space_info;

/* Set `info->struct_size` first. The peak plays no part. */
LG_API lg_status lg_color_space_describe(const lg_color_space *space, lg_color_space_info *info,
                                         lg_error *error);

/* ---- Conversions ---- */

/* Appends one step, even if it changes nothing. Within a kind of space it keeps the colours, and
 * clamps nothing. From a scene to a display it renders, from HDR to SDR it maps tones and gamut,
 * and from a display to a scene it undoes the rendering. */
LG_API lg_status lg_look_add_conversion(lg_look *look, const lg_color_space *from,
                                        const lg_color_space *to, lg_error *error);

/* Makes a look for values in the display space `current`, from one that expects 0..1 in the SDR
 * space `expected`. Colours within that range get what the SDR picture would. Brighter or more
 * saturated ones are brought into it, and taken out again by as much afterwards. The result is in
 * `current`, and no brighter than its peak or than the pixel was. An identity changes nothing.
 *
 * The new look has the steps of `inner`, as from lg_look_join, with one more before them and one
 * after. Leave those two in place and at full strength. `inner` must not itself come from this
 * function. */
LG_API lg_status lg_look_within(const lg_look *inner, const lg_color_space *expected,
                                const lg_color_space *current, lg_look **wrapped, lg_error *error);

/* ---- Corrections ---- */

/* Each appends one step with a strength from 0 to 1. `current` is the space of the values that
 * reach the step, and they stay in it. A number out of range is LG_ERROR_ARGUMENT. */

/* An ASC CDL: (x * slope + offset)^power, then saturation about the BT.709 luma. Powers are above
 * 0, and slopes and the saturation at least 0. */
typedef struct lg_cdl {
    float slope[3], offset[3], power[3], saturation;
} lg_cdl;

/* If `clamp` is nonzero, values are clamped to 0..1 before the power and at the end, as in ASC 1.2.
 * Otherwise negative values skip the power. */
LG_API lg_status lg_look_add_cdl(lg_look *look, const lg_cdl *cdl, int clamp, float strength,
                                 lg_error *error);

/* Multiplies linear light by 2^stops, for stops from -32 to 32. */
LG_API lg_status lg_look_add_exposure(lg_look *look, const lg_color_space *current, float stops,
                                      float strength, lg_error *error);

/* Shifts white in linear light, and keeps the luminance of greys. Both amounts are from -100 to
 * 100. A positive temperature is warmer, and a positive tint more magenta. */
LG_API lg_status lg_look_add_white_balance(lg_look *look, const lg_color_space *current,
                                           float temperature, float tint, float strength,
                                           lg_error *error);

/* Multiplies each value's distance from the space's 18% grey by `contrast`, from 0.01 to 100.
 * In a linear space the distance is in stops. */
LG_API lg_status lg_look_add_contrast(lg_look *look, const lg_color_space *current, float contrast,
                                      float strength, lg_error *error);

/* Multiplies each value's distance from the BT.709 luma by `saturation`, from 0 to 100. */
LG_API lg_status lg_look_add_saturation(lg_look *look, float saturation, float strength,
                                        lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
