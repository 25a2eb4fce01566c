#include "learn/scene.h"

#include <math.h>

#define GAMMA 2.2f /* near enough to sRGB and to video, for degrading a picture */
#define MIDDLE_GREY 0.46f
#define DARKEST_EXPOSURE 0.39f /* -3 stops, as a gain on values; anything darker is a fade */

enum {
    CURVE_CELLS = 255
};

lg_scene lg_scene_plain(const lg_example *example)
{
    return (lg_scene){.example = example,
                      .crop = {0, 0, 1, 1},
                      .probed = {0, 0, 1, 1},
                      .rounded = !example->after};
}

static lg_crop random_crop(lg_random *r, float least, float most)
{
    lg_crop crop;
    crop.width = lg_min(lg_random_between(r, least, most), 1);
    crop.height = lg_min(lg_random_between(r, least, most), 1);
    crop.left = lg_random_between(r, 0, 1 - crop.width);
    crop.top = lg_random_between(r, 0, 1 - crop.height);
    return crop;
}

void lg_scene_augment(lg_scene *s, lg_random *r)
{
    s->orientation = lg_random_below(r, 8);
    s->crop = s->probed = random_crop(r, 0.5f, 1.1f);
    if (!s->example->after) {
        s->saturation = lg_random_within(r, 0.3f);
        s->hue = lg_random_within(r, 0.3f);
    }
}

void lg_scene_degrade(lg_scene *s, lg_random *r)
{
    lg_degradation *f = &s->degradation;
    f->exposure = lg_random_below(r, 16) ? lg_random_within(r, 1.6f) : lg_random_between(r, -3, -1);
    f->red = lg_random_within(r, 0.45f);
    f->blue = lg_random_within(r, 0.45f);
    f->contrast = lg_random_within(r, 0.3f);
    s->degraded = true;
}

void lg_scene_light_unevenly(lg_scene *s, lg_random *r)
{
    s->degradation.across = lg_random_within(r, 1.2f);
    s->degradation.down = lg_random_within(r, 1.2f);
    s->degradation.outward = lg_random_between(r, -1.2f, 0.4f);
}

void lg_scene_fade(lg_scene *s, lg_random *r)
{
    const bool white = lg_random_below(r, 2);
    s->fade = (lg_fade){lg_random_between(r, 0, white ? 0.65f : DARKEST_EXPOSURE), white};
    s->faded = true;
}

/* Black, white, a grey or any colour. */
static void draw_color(float *rgb, lg_random *r)
{
    const int kind = lg_random_below(r, 4);
    const float grey = kind < 2 ? (float)kind : lg_random_between(r, 0, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = kind < 3 ? grey : lg_random_between(r, 0, 1);
}

void lg_scene_make_title(lg_scene *s, lg_random *r)
{
    s->title.level = lg_random_between(r, 0.15f, 0.6f);
    draw_color(s->title.foreground, r);
    draw_color(s->title.background, r);
    s->is_title = true;
}

/* The probes stay between the bars, since no example says what an edit makes of those. */
void lg_scene_letterbox(lg_scene *s, lg_random *r)
{
    const int axis = lg_random_below(r, 2);
    s->bars[axis] = 1 + lg_random_below(r, axis ? LG_VIEW_SIDE / 4 : LG_VIEW_SIDE * 3 / 8);
    float *start = axis ? &s->probed.top : &s->probed.left;
    float *length = axis ? &s->probed.height : &s->probed.width;
    const float bar = *length * (float)s->bars[axis] / LG_VIEW_SIDE;
    *start += bar;
    *length -= 2 * bar;
}

static float mix(float from, float to, float amount)
{
    return from + amount * (to - from);
}

void lg_scene_animate(const lg_scene *s, lg_random *r, lg_scene *frames, int count)
{
    const lg_crop from = random_crop(r, 0.65f, 0.9f), to = random_crop(r, 0.65f, 0.9f);
    const float drift = s->degraded ? lg_random_within(r, 0.5f) : 0;
    lg_crop shared = {lg_max(from.left, to.left), lg_max(from.top, to.top), 0, 0};
    shared.width = lg_min(from.left + from.width, to.left + to.width) - shared.left;
    shared.height = lg_min(from.top + from.height, to.top + to.height) - shared.top;
    for (int i = 0; i < count; i++) {
        const float t = (float)i / (float)(count - 1);
        frames[i] = *s;
        frames[i].crop = (lg_crop){mix(from.left, to.left, t), mix(from.top, to.top, t),
                                   mix(from.width, to.width, t), mix(from.height, to.height, t)};
        frames[i].probed = shared;
        frames[i].degradation.exposure += t * drift;
        frames[i].rounded = false; /* or the rounding would be all of the flicker */
    }
}

/* A square grid of samples over a crop. */
typedef struct grid {
    int side;
    float x[LG_VIEW_SIDE], y[LG_VIEW_SIDE]; /* from 0 to 1 across the example */
} grid;

static grid grid_over(lg_crop crop, int side)
{
    grid g = {.side = side};
    for (int i = 0; i < side; i++) {
        g.x[i] = crop.left + crop.width * ((float)i + 0.5f) / (float)side;
        g.y[i] = crop.top + crop.height * ((float)i + 0.5f) / (float)side;
    }
    return g;
}

static void sample(float *planes, const lg_scene *s, const lg_pixel *pixels, const grid *g)
{
    const int side = s->example->side, area = g->side * g->side;
    const int origin = lg_oriented_index(0, 0, side, s->orientation);
    int across[LG_VIEW_SIDE];
    for (int x = 0; x < g->side; x++)
        across[x] =
            lg_oriented_index((int)(g->x[x] * (float)side), 0, side, s->orientation) - origin;
    for (int y = 0; y < g->side; y++) {
        const lg_pixel *row =
            pixels + lg_oriented_index(0, (int)(g->y[y] * (float)side), side, s->orientation);
        for (int x = 0; x < g->side; x++)
            for (int c = 0; c < 3; c++)
                planes[c * area + y * g->side + x] =
                    (float)row[across[x]].rgb[c] * (1 / LG_EXAMPLE_WHITE);
    }
}

/* Scales and rotates colours about the grey axis. */
static void vary_colors(float *planes, int area, const lg_scene *s)
{
    const float keep = expf(s->saturation) * cosf(s->hue);
    const float turn = expf(s->saturation) * sinf(s->hue) / sqrtf(3);
    for (int i = 0; i < area; i++) {
        const float r = planes[i], g = planes[area + i], b = planes[2 * area + i];
        const float grey = (r + g + b) * (1 - keep) / 3;
        planes[i] = lg_saturate(grey + keep * r + turn * (b - g));
        planes[area + i] = lg_saturate(grey + keep * g + turn * (r - b));
        planes[2 * area + i] = lg_saturate(grey + keep * b + turn * (g - r));
    }
}

/* The gain that uneven light gives at a place on one axis. */
static float unevenness(float place, float slope, float outward)
{
    const float x = 2 * place - 1;
    return exp2f((slope * x + outward * (x * x - 0.2f)) / GAMMA);
}

static void degrade(float *planes, const lg_scene *s, const grid *g, const float *curve)
{
    const lg_degradation *f = &s->degradation;
    const float stops[3] = {f->exposure + f->red, f->exposure, f->exposure + f->blue};
    float across[LG_VIEW_SIDE];
    for (int x = 0; x < g->side; x++)
        across[x] = unevenness(g->x[x], f->across, f->outward);
    for (int line = 0; line < 3 * g->side; line++) {
        const float gain = exp2f(stops[line / g->side] / GAMMA) *
                           unevenness(g->y[line % g->side], f->down, f->outward);
        float *row = planes + line * g->side;
        for (int x = 0; x < g->side; x++) {
            const float at = row[x] * CURVE_CELLS;
            const int cell = (int)at;
            row[x] = mix(curve[cell], curve[cell + 1], at - (float)cell);
        }
        for (int x = 0; x < g->side; x++)
            row[x] = lg_saturate(row[x] * gain * across[x]);
    }
}

static void fade(float *planes, int area, lg_fade f)
{
    for (int i = 0; i < 3 * area; i++)
        planes[i] = mix(f.grey, planes[i], f.share);
}

/* A fade to black begins like underexposure, so the target's correction eases off gradually. */
static lg_fade corrected(lg_fade f)
{
    if (f.grey == 0)
        f.share = lg_max(f.share, powf(f.share / DARKEST_EXPOSURE, 1.5f));
    return f;
}

static void draw_title(float *planes, int area, const lg_title *title)
{
    for (int i = 0; i < area; i++) {
        const float bare = lg_saturate(20 * (planes[area + i] - title->level));
        for (int c = 0; c < 3; c++)
            planes[c * area + i] = mix(title->foreground[c], title->background[c], bare);
    }
}

static void draw_bars(float *view, const int *bars)
{
    for (int line = 0; line < 3 * LG_VIEW_SIDE; line++) {
        const int y = line % LG_VIEW_SIDE;
        const int width = y < bars[1] || y >= LG_VIEW_SIDE - bars[1] ? LG_VIEW_SIDE / 2 : bars[0];
        float *row = view + line * LG_VIEW_SIDE;
        for (int x = 0; x < width; x++)
            row[x] = row[LG_VIEW_SIDE - 1 - x] = 0;
    }
}

static void round_to_bytes(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)(int)(values[i] * 255 + 0.5f) / 255;
}

void lg_scene_render(const lg_scene *s, float *view, float *before, float *wanted)
{
    const lg_example *e = s->example;
    const grid seen = grid_over(s->crop, LG_VIEW_SIDE),
               probed = grid_over(s->probed, LG_PROBE_SIDE);
    sample(view, s, e->before, &seen);
    sample(before, s, e->before, &probed);
    sample(wanted, s, e->after ? e->after : e->before, &probed);
    if (s->saturation != 0 || s->hue != 0) {
        vary_colors(view, LG_VIEW_AREA, s);
        vary_colors(before, LG_PROBES, s);
        vary_colors(wanted, LG_PROBES, s);
    }
    if (s->degraded) {
        const float power = exp2f(s->degradation.contrast);
        float curve[CURVE_CELLS + 2];
        for (int i = 0; i < CURVE_CELLS + 2; i++)
            curve[i] = MIDDLE_GREY * powf((float)i / (CURVE_CELLS * MIDDLE_GREY), power);
        degrade(view, s, &seen, curve);
        degrade(before, s, &probed, curve);
    }
    if (s->is_title) {
        draw_title(view, LG_VIEW_AREA, &s->title);
        draw_title(before, LG_PROBES, &s->title);
        draw_title(wanted, LG_PROBES, &s->title);
    }
    if (s->faded) {
        fade(view, LG_VIEW_AREA, s->fade);
        fade(before, LG_PROBES, s->fade);
        fade(wanted, LG_PROBES, corrected(s->fade));
    }
    draw_bars(view, s->bars);
    if (s->rounded) /* good photos too, or rounding would reveal which are degraded */
        round_to_bytes(view, 3 * LG_VIEW_AREA);
    if (s->rounded && s->degraded)
        round_to_bytes(before, 3 * LG_PROBES);
}
