/* Making formula stages, and undoing them. */
#ifndef LG_COLOR_STAGE_H
#define LG_COLOR_STAGE_H

#include <lutgrade/color.h>

#include "program.h"

/* One channel of CLF's Log node:
 *     y = log_slope * log(lin_slope * x + lin_offset) / log(base) + log_offset
 * The camera styles follow a straight line up to `lin_break`, where it meets the logarithm. */
typedef struct lg_log_params {
    double base, log_slope, log_offset, lin_slope, lin_offset;
    bool camera;
    double lin_break;
    double linear_slope; /* 0 for the logarithm's own slope at the break */
} lg_log_params;

/* From linear to log, for three channels. The parameters may make no curve; see lg_stage_is_finite.
 */
lg_stage lg_log_stage(const lg_log_params *channels);

typedef enum lg_exponent_style {
    LG_EXPONENT_BASIC, /* negative values become 0 */
    LG_EXPONENT_BASIC_MIRROR,
    LG_EXPONENT_BASIC_PASS_THROUGH,
    LG_EXPONENT_MONITOR, /* ((x + offset) / (1 + offset))^exponent, with a tangent through 0 */
    LG_EXPONENT_MONITOR_MIRROR
} lg_exponent_style;

/* CLF's Exponent node, forward. Only the monitor styles read `offset`. */
lg_stage lg_exponent_stage(lg_exponent_style style, const double exponent[3],
                           const double offset[3]);

/* The same curve on each channel. */
lg_stage lg_uniform_curve_stage(lg_curve_function function, lg_curve_channel channel, bool mirror);

/* scale * x + offset on each channel, as a matrix. With a clamp, it makes CLF's Range node. */
lg_stage lg_scale_stage(double scale, double offset);
lg_stage lg_clamp_stage_of(float low, float high);

/* Forward. */
lg_stage lg_cdl_stage_of(const lg_cdl *cdl, bool clamp);

/* False if a parameter of a matrix or a curve overflowed, or is NaN. */
bool lg_stage_is_finite(const lg_stage *stage);

/* Gives the one stage that undoes a matrix or a formula, wherever that lost nothing. A clamp gives
 * itself, and CARRY and RESTORE give each other. False if there is none: for a singular matrix, a
 * flat curve or CDL, a table, a model, SAVE and MIX. `inverse` may be `stage`. */
bool lg_stage_invert(const lg_stage *stage, lg_stage *inverse);

#endif
