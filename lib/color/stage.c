#include "color/stage.h"

#include <math.h>
#include <string.h>

#include "color/matrix.h"

static lg_curve_channel log_channel(const lg_log_params *p)
{
    const double scale = p->log_slope / log2(p->base);
    lg_curve_channel c = {.in_scale = (float)p->lin_slope,
                          .in_offset = (float)p->lin_offset,
                          .out_scale = (float)scale,
                          .out_offset = (float)p->log_offset,
                          .toe_end = -INFINITY};
    if (p->camera) {
        const double argument = p->lin_slope * p->lin_break + p->lin_offset;
        const double slope =
            p->linear_slope != 0 ? p->linear_slope : scale * p->lin_slope / (argument * log(2));
        c.toe_end = (float)p->lin_break;
        c.toe_slope = (float)slope;
        c.toe_offset = (float)(scale * log2(argument) + p->log_offset - slope * p->lin_break);
    }
    return c;
}

lg_stage lg_log_stage(const lg_log_params *channels)
{
    lg_stage stage = {.type = LG_STAGE_CURVE, .curve = {.function = LG_CURVE_LOG2}};
    for (int c = 0; c < 3; c++)
        stage.curve.channels[c] = log_channel(&channels[c]);
    return stage;
}

static lg_curve_channel basic_channel(double exponent, bool pass_through)
{
    return (lg_curve_channel){.in_scale = 1,
                              .out_scale = 1,
                              .toe_end = pass_through ? 0 : -INFINITY,
                              .toe_slope = pass_through ? 1 : 0,
                              .exponent = (float)exponent};
}

/* With an exponent of 1 the tangent touches at infinity, and with no offset it is flat. */
static lg_curve_channel monitor_channel(double exponent, double offset)
{
    if (exponent == 1)
        return (lg_curve_channel){1, 0, (float)(1 / (1 + offset)), 0, 0, (float)(1 / (1 + offset)),
                                  0, 1};
    if (offset == 0)
        return basic_channel(exponent, false);
    const double touch = offset / (exponent - 1);
    return (lg_curve_channel){.in_scale = (float)(1 / (1 + offset)),
                              .in_offset = (float)(offset / (1 + offset)),
                              .out_scale = 1,
                              .toe_end = (float)touch,
                              .toe_slope =
                                  (float)(pow((touch + offset) / (1 + offset), exponent) / touch),
                              .exponent = (float)exponent};
}

lg_stage lg_exponent_stage(lg_exponent_style style, const double exponent[3],
                           const double offset[3])
{
    const bool mirror = style == LG_EXPONENT_BASIC_MIRROR || style == LG_EXPONENT_MONITOR_MIRROR;
    lg_stage stage = {.type = LG_STAGE_CURVE,
                      .curve = {.function = LG_CURVE_POWER, .mirror = mirror}};
    for (int c = 0; c < 3; c++)
        stage.curve.channels[c] =
            style >= LG_EXPONENT_MONITOR
                ? monitor_channel(exponent[c], offset[c])
                : basic_channel(exponent[c], style == LG_EXPONENT_BASIC_PASS_THROUGH);
    return stage;
}

lg_stage lg_uniform_curve_stage(lg_curve_function function, lg_curve_channel channel, bool mirror)
{
    return (lg_stage){.type = LG_STAGE_CURVE,
                      .curve = {{channel, channel, channel}, function, .mirror = mirror}};
}

lg_stage lg_scale_stage(double scale, double offset)
{
    return lg_matrix_stage(lg_mat3_diagonal((lg_vec3){{scale, scale, scale}}),
                           (lg_vec3){{offset, offset, offset}});
}

lg_stage lg_clamp_stage_of(float low, float high)
{
    return (lg_stage){.type = LG_STAGE_CLAMP, .clamp = {low, high}};
}

lg_stage lg_cdl_stage_of(const lg_cdl *cdl, bool clamp)
{
    lg_stage stage = {.type = LG_STAGE_CDL, .cdl = {.saturation = cdl->saturation, .clamp = clamp}};
    memcpy(stage.cdl.slope, cdl->slope, sizeof cdl->slope);
    memcpy(stage.cdl.offset, cdl->offset, sizeof cdl->offset);
    memcpy(stage.cdl.power, cdl->power, sizeof cdl->power);
    return stage;
}

static bool channel_is_finite(const lg_curve_channel *c)
{
    return isfinite(c->in_scale) && isfinite(c->in_offset) && isfinite(c->out_scale) &&
           isfinite(c->out_offset) && !isnan(c->toe_end) && isfinite(c->toe_slope) &&
           isfinite(c->toe_offset) && isfinite(c->exponent);
}

bool lg_stage_is_finite(const lg_stage *stage)
{
    bool finite = true;
    for (int i = 0; i < 12 && stage->type == LG_STAGE_MATRIX; i++)
        finite &= isfinite(stage->matrix.rows[i / 4][i % 4]) != 0;
    for (int c = 0; c < 3 && stage->type == LG_STAGE_CURVE; c++)
        finite &= channel_is_finite(&stage->curve.channels[c]);
    return finite;
}

/* A flat toe gives its end, the nearest value that it could have come from. */
static lg_curve_channel invert_channel(const lg_curve_channel *c, lg_curve_function function)
{
    lg_curve_channel inverse = {.in_scale = 1 / c->out_scale,
                                .in_offset = -c->out_offset / c->out_scale,
                                .out_scale = 1 / c->in_scale,
                                .out_offset = -c->in_offset / c->in_scale,
                                .toe_end = -INFINITY,
                                .exponent = function == LG_CURVE_POWER ? 1 / c->exponent : 0};
    if (c->toe_end > -INFINITY) {
        const bool flat = c->toe_slope == 0;
        inverse.toe_end = c->toe_end * c->toe_slope + c->toe_offset;
        inverse.toe_slope = flat ? 0 : 1 / c->toe_slope;
        inverse.toe_offset = flat ? c->toe_end : -c->toe_offset / c->toe_slope;
    }
    return inverse;
}

static void invert_curve(lg_curve_stage *curve)
{
    for (int c = 0; c < 3; c++)
        curve->channels[c] = invert_channel(&curve->channels[c], curve->function);
    if (curve->function != LG_CURVE_POWER)
        curve->function = curve->function == LG_CURVE_LOG2 ? LG_CURVE_EXP2 : LG_CURVE_LOG2;
}

static lg_stage invert_matrix(const lg_stage *stage)
{
    lg_mat3 m;
    lg_vec3 offset;
    lg_matrix_stage_parts(stage, &m, &offset);
    m = lg_mat3_inverse(m);
    return lg_matrix_stage(m, lg_mat3_apply(lg_mat3_scaled(m, -1), offset));
}

static void invert_carry(lg_carry_stage *carry)
{
    lg_mat3 m;
    for (int i = 0; i < 9; i++)
        m.at[i / 3][i % 3] = carry->matrix[i / 3][i % 3];
    m = lg_mat3_inverse(m);
    for (int i = 0; i < 9; i++)
        carry->matrix[i / 3][i % 3] = (float)m.at[i / 3][i % 3];
}

static bool cdl_is_reversible(const lg_cdl_stage *cdl)
{
    bool reversible = isnormal(cdl->saturation);
    for (int c = 0; c < 3; c++)
        reversible &= isnormal(cdl->slope[c]) && isnormal(cdl->power[c]);
    return reversible;
}

bool lg_stage_invert(const lg_stage *stage, lg_stage *inverse)
{
    *inverse = *stage;
    switch (inverse->type) {
    case LG_STAGE_MATRIX:
        *inverse = invert_matrix(stage);
        return lg_stage_is_finite(inverse);
    case LG_STAGE_CURVE:
        invert_curve(&inverse->curve);
        return lg_stage_is_finite(inverse);
    case LG_STAGE_TRANSFER:
        inverse->transfer.encode ^= true;
        return true;
    case LG_STAGE_CLAMP:
        return true;
    case LG_STAGE_CDL:
        inverse->cdl.reverse ^= true;
        return cdl_is_reversible(&inverse->cdl);
    case LG_STAGE_OOTF:
        inverse->ootf.exponent = 1 / (1 + inverse->ootf.exponent) - 1;
        return true;
    case LG_STAGE_RENDER:
    case LG_STAGE_TONE_MAP:
        inverse->tone.reverse ^= true;
        return true;
    case LG_STAGE_CARRY:
    case LG_STAGE_RESTORE:
        inverse->type = inverse->type == LG_STAGE_CARRY ? LG_STAGE_RESTORE : LG_STAGE_CARRY;
        invert_carry(&inverse->carry);
        return true;
    default:
        return false;
    }
}
