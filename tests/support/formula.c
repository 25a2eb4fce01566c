#include "support/formula.h"

#include <math.h>

#include "support/must.h"

formula formula_conversion(const char *from, const char *to)
{
    formula f = {CONVERSION, oracle_space_named(from), .to = oracle_space_named(to)};
    f.forth = oracle_matrix_between(f.from, f.to);
    f.back = oracle_matrix_between(f.to, f.from);
    f.to_xyz = oracle_to_xyz(f.to);
    return f;
}

formula formula_correction(int kind, const char *space, float amount, float tint)
{
    formula f = {kind, oracle_space_named(space), .amounts = {amount, tint}};
    const double white[3] = {exp2(0.6 * amount / 100), exp2(-0.5 * tint / 100),
                             exp2(-0.8 * amount / 100)};
    f.forth = oracle_white_shift(f.from, white);
    return f;
}

lg_color_space space_named(const char *name, float peak_nits)
{
    lg_error error;
    lg_color_space space = {.struct_size = sizeof space};
    must_succeed(lg_color_space_from_name(name, &space, &error), &error);
    space.peak_nits = peak_nits;
    return space;
}

static lg_status add(lg_look *look, const formula *f, float strength, lg_error *error)
{
    if (f->kind == CDL)
        return lg_look_add_cdl(look, &f->cdl, f->clamp, strength, error);
    const lg_color_space from = space_named(f->from->name, f->peak_nits);
    switch (f->kind) {
    case EXPOSURE:
        return lg_look_add_exposure(look, &from, f->amounts[0], strength, error);
    case WHITE_BALANCE:
        return lg_look_add_white_balance(look, &from, f->amounts[0], f->amounts[1], strength,
                                         error);
    case CONTRAST:
        return lg_look_add_contrast(look, &from, f->amounts[0], strength, error);
    case SATURATION:
        return lg_look_add_saturation(look, f->amounts[0], strength, error);
    default: {
        const lg_color_space to = space_named(f->to->name, 0);
        return lg_look_add_conversion(look, &from, &to, error);
    }
    }
}

void formula_add(lg_look *look, const formula *f, float strength)
{
    lg_error error;
    must_succeed(add(look, f, strength, &error), &error);
}

static double most(const double rgb[3])
{
    return fmax(rgb[0], fmax(rgb[1], rgb[2]));
}

static double least(const double rgb[3])
{
    return fmin(rgb[0], fmin(rgb[1], rgb[2]));
}

static void scale(double rgb[3], double gain)
{
    for (int c = 0; c < 3; c++)
        rgb[c] *= gain;
}

static void spread(double rgb[3], double centre, double factor)
{
    for (int c = 0; c < 3; c++)
        rgb[c] = centre + factor * (rgb[c] - centre);
}

static void bound(double rgb[3], double low, double high)
{
    for (int c = 0; c < 3; c++)
        rgb[c] = fmin(fmax(rgb[c], low), high);
}

static double peak_of(const oracle_space *space, double nits)
{
    if (space->kind == LG_COLOR_SDR)
        return 1;
    if (space->kind == LG_COLOR_HDR)
        return fmin(nits > 0 ? nits : 1000, space->curve == HLG_CURVE ? 1000 : INFINITY) / 203;
    double top[3] = {1, 1, 1};
    oracle_to_light(space->curve == LINEAR_LIGHT ? oracle_space_named("acescct") : space, top);
    return top[0];
}

static double shoulder(double light, double knee, double peak)
{
    const double over = (fmin(light, peak) - knee) / (1 - knee), top = (peak - knee) / (1 - knee);
    return light <= knee ? light : knee + (1 - knee) * over * top / (top + over * (top - 1));
}

static double unshoulder(double light, double knee, double peak)
{
    const double over = (fmin(light, 1) - knee) / (1 - knee), top = (peak - knee) / (1 - knee);
    return light <= knee ? light : knee + (1 - knee) * over * top / (top - over * (top - 1));
}

static bool is_video(const oracle_space *space)
{
    return space->curve == GAMMA && space->log.a == 2.4;
}

/* What a scene's light is multiplied by, so that 1 is the display's peak. */
static double exposure_for(const oracle_space *display, double nits)
{
    return display->kind == LG_COLOR_HDR ? 26 / 0.18 / 203 / peak_of(display, nits) : 1;
}

static void render(const formula *f, double rgb[3])
{
    const double peak = fmax(peak_of(f->from, 0) * exposure_for(f->to, 0), 1);
    oracle_to_light(f->from, rgb);
    oracle_multiply(&f->forth, rgb);
    scale(rgb, exposure_for(f->to, 0));
    const double edge = 0.08 * most(rgb);
    for (int c = 0; c < 3; c++) {
        const double excess = 1 - rgb[c] / edge;
        const double eased = edge <= 0    ? 0
                             : excess > 0 ? edge / (1 + excess + excess * excess)
                                          : rgb[c];
        rgb[c] = shoulder(eased, 0.35, peak) * peak_of(f->to, 0);
        if (is_video(f->to))
            rgb[c] = rgb[c] < 0.018 ? 4.5 * rgb[c] : 1.099 * pow(rgb[c], 0.45) - 0.099;
    }
    if (!is_video(f->to))
        oracle_to_signal(f->to, rgb);
}

static void unrender(const formula *f, double rgb[3])
{
    const double peak = fmax(peak_of(f->to, 0) * exposure_for(f->from, f->peak_nits), 1);
    if (!is_video(f->from))
        oracle_to_light(f->from, rgb);
    for (int c = 0; c < 3; c++) {
        if (is_video(f->from))
            rgb[c] = rgb[c] < 0.081 ? rgb[c] / 4.5 : pow((rgb[c] + 0.099) / 1.099, 1 / 0.45);
        rgb[c] = unshoulder(rgb[c] / peak_of(f->from, f->peak_nits), 0.35, peak);
    }
    bound(rgb, -INFINITY, fmax(least(rgb) * 13 / 0.08, 2.5));
    const double edge = fmax(0.08 * most(rgb), 0);
    for (int c = 0; c < 3; c++) {
        const double excess = rgb[c] > edge / 13 ? (sqrt(4 * edge / rgb[c] - 3) - 1) / 2 : 3;
        rgb[c] =
            (rgb[c] < edge ? edge * (1 - excess) : rgb[c]) / exposure_for(f->from, f->peak_nits);
    }
    oracle_multiply(&f->forth, rgb);
    oracle_to_signal(f->to, rgb);
}

static void tone_map(const formula *f, double rgb[3])
{
    const double white = peak_of(f->to, 0), peak = fmax(peak_of(f->from, f->peak_nits) / white, 1);
    double xyz[3] = {rgb[0], rgb[1], rgb[2]};
    oracle_multiply(&f->to_xyz, xyz);
    if (xyz[1] <= 0) {
        scale(rgb, 0);
        return;
    }
    spread(rgb, xyz[1], xyz[1] / (xyz[1] - fmin(least(rgb), 0)));
    scale(rgb, white * shoulder(most(rgb) / white, 0.5, peak) / most(rgb));
    bound(rgb, 0, INFINITY);
}

static void convert(const formula *f, double rgb[3])
{
    const bool from_scene = f->from->kind == LG_COLOR_SCENE;
    if (from_scene != (f->to->kind == LG_COLOR_SCENE)) {
        (from_scene ? render : unrender)(f, rgb);
        return;
    }
    if (f->from == f->to && f->from->curve != APPLE_LOG && f->from->curve != ACESCC_CURVE)
        return;
    oracle_to_light(f->from, rgb);
    oracle_multiply(&f->forth, rgb);
    if (f->from->kind == LG_COLOR_HDR &&
        (f->to->kind == LG_COLOR_SDR || (f->to->curve == HLG_CURVE && f->peak_nits > 1000)))
        tone_map(f, rgb);
    oracle_to_signal(f->to, rgb);
}

static void saturate(double rgb[3], double saturation)
{
    spread(rgb, 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2], saturation);
}

static void apply_cdl(const formula *f, double rgb[3])
{
    const double low = f->clamp ? 0 : -INFINITY, high = f->clamp ? 1 : INFINITY;
    for (int c = 0; c < 3; c++) {
        const double x = fmin(fmax(rgb[c] * f->cdl.slope[c] + f->cdl.offset[c], low), high);
        rgb[c] = x > 0 ? pow(x, f->cdl.power[c]) : x;
    }
    saturate(rgb, f->cdl.saturation);
    bound(rgb, low, high);
}

static void add_contrast(const formula *f, double rgb[3])
{
    const double light = f->from->kind == LG_COLOR_HDR ? 26. / 203 : 0.18;
    double grey[3] = {light, light, light};
    oracle_to_signal(f->from, grey);
    for (int c = 0; c < 3 && f->from->curve == LINEAR_LIGHT; c++)
        rgb[c] = copysign(light * pow(fabs(rgb[c]) / light, f->amounts[0]), rgb[c]);
    if (f->from->curve != LINEAR_LIGHT)
        spread(rgb, is_video(f->from) ? 0.409007729 : grey[0], f->amounts[0]);
}

void oracle_formula(const formula *f, double rgb[3])
{
    switch (f->kind) {
    case CDL:
        apply_cdl(f, rgb);
        break;
    case EXPOSURE:
    case WHITE_BALANCE:
        oracle_to_light(f->from, rgb);
        if (f->kind == EXPOSURE)
            scale(rgb, exp2((double)f->amounts[0]));
        else
            oracle_multiply(&f->forth, rgb);
        oracle_to_signal(f->from, rgb);
        break;
    case CONTRAST:
        add_contrast(f, rgb);
        break;
    case SATURATION:
        saturate(rgb, f->amounts[0]);
        break;
    default:
        convert(f, rgb);
    }
}

static const double flare = 0.05;

oracle_carry oracle_enter(const formula *conversion, double rgb[3])
{
    oracle_to_light(conversion->from, rgb);
    oracle_carry carry = {.low = fmin(least(rgb), 0),
                          .high =
                              fmax(most(rgb), peak_of(conversion->from, conversion->peak_nits))};
    oracle_multiply(&conversion->forth, rgb);
    const double centre = fmax(most(rgb), 0) + flare;
    carry.saturation = (centre - fmin(least(rgb), 0)) / centre;
    spread(rgb, centre, 1 / carry.saturation);
    carry.gain = fmax(most(rgb), 1);
    scale(rgb, 1 / carry.gain);
    oracle_to_signal(conversion->to, rgb);
    return carry;
}

void oracle_leave(const formula *conversion, oracle_carry carry, double rgb[3])
{
    oracle_to_light(conversion->to, rgb);
    scale(rgb, carry.gain);
    spread(rgb, most(rgb) + flare / carry.saturation, carry.saturation);
    oracle_multiply(&conversion->back, rgb);
    bound(rgb, carry.low, carry.high);
    oracle_to_signal(conversion->from, rgb);
}
