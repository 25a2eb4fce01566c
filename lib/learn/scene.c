#include "learn/scene.h"

#include <math.h>

#define GAMMA 2.2f /* near enough to sRGB and to video, for making faults */
#define MIDDLE_GREY 0.46f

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

void lg_scene_vary(lg_scene *s, lg_random *r)
{
    s->way = lg_random_below(r, 8);
    s->crop = s->probed = random_crop(r, 0.5f, 1.1f);
    if (!s->example->after) {
        s->saturation = lg_random_within(r, 0.3f);
        s->hue = lg_random_within(r, 0.3f);
    }
}

void lg_scene_spoil(lg_scene *s, lg_random *r)
{
    lg_fault *f = &s->fault;
    f->exposure = lg_random_below(r, 16) ? lg_random_within(r, 1.6f) : lg_random_between(r, -3, -1);
    f->red = lg_random_within(r, 0.45f);
    f->blue = lg_random_within(r, 0.45f);
    f->contrast = lg_random_within(r, 0.3f);
    if (lg_random_below(r, 8) == 0) {
        f->across = lg_random_within(r, 0.5f);
        f->down = lg_random_within(r, 0.5f);
        f->outward = lg_random_between(r, -0.9f, 0.4f);
    }
    s->spoilt = true;
}

static float mix(float from, float to, float amount)
{
    return from + amount * (to - from);
}

void lg_scene_film(const lg_scene *s, lg_random *r, lg_scene *frames, int count)
{
    const lg_crop from = random_crop(r, 0.65f, 0.9f), to = random_crop(r, 0.65f, 0.9f);
    const float drift = s->spoilt ? lg_random_within(r, 0.5f) : 0;
    lg_crop shared = {lg_max(from.left, to.left), lg_max(from.top, to.top), 0, 0};
    shared.width = lg_min(from.left + from.width, to.left + to.width) - shared.left;
    shared.height = lg_min(from.top + from.height, to.top + to.height) - shared.top;
    for (int i = 0; i < count; i++) {
        const float t = (float)i / (float)(count - 1);
        frames[i] = *s;
        frames[i].crop = (lg_crop){mix(from.left, to.left, t), mix(from.top, to.top, t),
                                   mix(from.width, to.width, t), mix(from.height, to.height, t)};
        frames[i].probed = shared;
        frames[i].fault.exposure += t * drift;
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
    const int origin = lg_turned(0, 0, side, s->way);
    int across[LG_VIEW_SIDE];
    for (int x = 0; x < g->side; x++)
        across[x] = lg_turned((int)(g->x[x] * (float)side), 0, side, s->way) - origin;
    for (int y = 0; y < g->side; y++) {
        const lg_pixel *row = pixels + lg_turned(0, (int)(g->y[y] * (float)side), side, s->way);
        for (int x = 0; x < g->side; x++)
            for (int c = 0; c < 3; c++)
                planes[c * area + y * g->side + x] =
                    (float)row[across[x]].rgb[c] * (1 / LG_EXAMPLE_WHITE);
    }
}

/* Scales and turns colours about the grey axis. */
static void vary_colours(float *planes, int area, const lg_scene *s)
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

static void spoil(float *planes, const lg_scene *s, const grid *g, const float *curve)
{
    const lg_fault *f = &s->fault;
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
        vary_colours(view, LG_VIEW_AREA, s);
        vary_colours(before, LG_PROBES, s);
        vary_colours(wanted, LG_PROBES, s);
    }
    if (s->spoilt) {
        const float power = exp2f(s->fault.contrast);
        float curve[CURVE_CELLS + 2];
        for (int i = 0; i < CURVE_CELLS + 2; i++)
            curve[i] = MIDDLE_GREY * powf((float)i / (CURVE_CELLS * MIDDLE_GREY), power);
        spoil(view, s, &seen, curve);
        spoil(before, s, &probed, curve);
    }
    if (s->rounded) /* good photos too, or the rounding would give the faulty ones away */
        round_to_bytes(view, 3 * LG_VIEW_AREA);
    if (s->rounded && s->spoilt)
        round_to_bytes(before, 3 * LG_PROBES);
}
