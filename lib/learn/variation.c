#include "learn/variation.h"

#include <math.h>

#define MONOCHROME_SHARE 0.04f
#define BACKDROP_SHARE 0.04f

/* White, a pale grey, a near black or any colour. */
static lg_backdrop draw_backdrop(lg_random *r, bool monochrome)
{
    lg_backdrop b = {0};
    b.x = lg_random_between(r, 0.4f, 0.6f);
    b.y = lg_random_between(r, 0.4f, 0.6f);
    b.width = lg_random_between(r, 0.08f, 0.4f);
    b.height = lg_random_between(r, 0.08f, 0.4f);
    const int kind = lg_random_below(r, monochrome ? 9 : 10);
    const float grey = kind < 5   ? 1
                       : kind < 7 ? lg_random_between(r, 0.88f, 1)
                                  : lg_random_between(r, 0, 0.08f);
    for (int c = 0; c < 3; c++)
        b.color[c] = kind < 9 ? grey : lg_random_between(r, 0, 1);
    return b;
}

lg_variation lg_variation_draw(float graded, lg_random *r)
{
    const bool monochrome = lg_random_chance(r, MONOCHROME_SHARE);
    lg_variation v = {.saturation = monochrome ? 0 : expf(lg_random_within(r, 0.25f))};
    v.hue = lg_random_within(r, 0.1f);
    if (lg_random_chance(r, graded)) {
        v.saturation *= expf(lg_random_between(r, -0.3f, 0.4f));
        v.hue *= 3;
        v.contrast = lg_random_between(r, -0.2f, 0.7f);
        v.brightness = lg_random_between(r, -0.35f, 0.3f);
        v.lift = lg_max(lg_random_between(r, -0.15f, 0.1f), 0);
        for (int c = 0; c < 3 && !monochrome; c++)
            v.toning[c] = lg_random_within(r, 0.125f);
    }

    if (lg_random_chance(r, BACKDROP_SHARE))
        v.backdrop = draw_backdrop(r, monochrome);
    return v;
}

void lg_variation_make_moody(lg_variation *v, lg_random *r)
{
    v->key = -lg_random_between(r, 0.4f, 1.1f);
    v->saturation *= lg_random_between(r, 1, 1.4f);
    v->lift = 0;
    v->vignette = lg_max(lg_random_within(r, 0.7f), 0);
    const float dimming = lg_max(lg_random_between(r, -0.2f, 0.35f), 0);
    const float dusk = v->saturation > 0 ? lg_max(lg_random_within(r, 0.4f), 0) : 0;
    for (int c = 0; c < 3; c++)
        v->dimming[c] = 1 - (1 - dimming) * (1 - dusk * (float)(2 - c) / 2);
}

/* Often a little blue, as shade is. */
static void draw_white(float *rgb, float level, const lg_variation *v, lg_random *r)
{
    const float blueness = v->saturation > 0 ? lg_random_between(r, -0.012f, 0.025f) : 0;
    for (int c = 0; c < 3; c++)
        rgb[c] = level + blueness * (float)(c - 1);
}

static void make_pale(lg_variation *v, lg_random *r)
{
    v->saturation *= lg_random_between(r, 0.3f, 1.05f);
    v->key = lg_max(lg_random_within(r, 0.7f), 0);
}

void lg_variation_make_product_shot(lg_variation *v, lg_random *r)
{
    lg_backdrop *b = &v->backdrop;
    b->x = lg_random_between(r, 0.3f, 0.7f);
    b->y = lg_random_between(r, 0.45f, 1);
    b->width = lg_random_between(r, 0.2f, 0.8f);
    b->height = lg_random_between(r, 0.25f, 0.6f);
    draw_white(b->color, lg_random_between(r, 0.9f, 1), v, r);
    b->across = lg_random_within(r, 0.12f);
    b->down = lg_random_between(r, -0.3f, 0.1f);
    b->texture = lg_random_between(r, 0, 0.2f);
    make_pale(v, r);
}

void lg_variation_make_overcast(lg_variation *v, lg_random *r)
{
    lg_overcast *o = &v->overcast;
    o->knee = lg_random_between(r, 0.4f, 0.7f);
    o->ramp = lg_random_between(r, 0.1f, 0.3f);
    draw_white(o->white, lg_random_between(r, 0.95f, 1.04f), v, r);
    o->contrast = lg_random_between(r, 0.1f, 0.5f);
    make_pale(v, r);
}

void lg_variation_darken_skin(lg_variation *v, lg_random *r)
{
    v->tan = lg_random_between(r, 0.3f, 0.7f);
    v->key = lg_min(lg_random_within(r, 0.6f), 0);
    v->saturation *= exp2f(v->key / 2); /* which the power would raise */
}

static inline float grade(const lg_variation *v, int channel, float value)
{
    const float x = lg_saturate(value);
    const float bend =
        v->contrast * (2 * x - 1) + v->brightness + v->toning[channel] * (1 - 1.5f * x);
    return v->lift + (1 - v->lift) * lg_saturate(x + x * (1 - x) * bend);
}

float lg_skin_likeness(float r, float g, float b)
{
    const float chroma = lg_max(r - b, 1e-3f), hue = (g - b) / chroma,
                saturation = chroma / (r + 0.03f);
    return lg_saturate(2 - 4 * fabsf(hue - 0.4f)) * lg_saturate(6 * saturation - 0.5f) *
           lg_saturate(5 - 6 * saturation);
}

/* Few collections have enough dark skin, which a model would then take for underexposure.
 * Highlights stay, since skin of any tone reflects them alike. */
static void tan_skin(float amount, const lg_samples *s)
{
    for (int i = 0; i < s->side * s->side; i++) {
        const float gain = 1 - amount * lg_skin_likeness(s->r[i], s->g[i], s->b[i]);
        s->r[i] *= gain;
        s->g[i] *= gain;
        s->b[i] *= gain;
    }
}

static void cloud_over(const lg_overcast *o, const lg_samples *s)
{
    const int area = s->side * s->side;
    for (int i = 0; i < area; i++) {
        const float grey = (s->r[i] + s->g[i] + s->b[i]) / 3;
        const float t = lg_saturate((grey - o->knee) / o->ramp), share = t * t * (3 - 2 * t);
        for (int c = 0; c < 3; c++) {
            float *x = &s->r[c * area + i];
            *x += share * (lg_saturate(o->white[c] - o->contrast * (1 - grey)) - *x);
        }
    }
}

static void change_key(const lg_variation *v, const lg_samples *s)
{
    const int area = s->side * s->side;
    const float power = exp2f(fabsf(v->key));
    for (int i = 0; i < area; i++) {
        const float across = s->x[i % s->side] - 0.5f, down = s->y[i / s->side] - 0.5f;
        const float shading = 1 - 2 * v->vignette * (across * across + down * down);
        for (int c = 0; c < 3; c++) {
            float *x = &s->r[c * area + i];
            *x = v->key > 0 ? 1 - powf(1 - *x, power)
                            : powf(*x, power) * shading * (1 - v->dimming[c]);
        }
    }
}

static void add_backdrop(const lg_backdrop *b, const lg_samples *s)
{
    const int area = s->side * s->side;
    for (int i = 0; i < area; i++) {
        const float x = s->x[i % s->side], y = s->y[i / s->side];
        const float across = (x - b->x) / b->width, down = (y - b->y) / b->height;
        const float share = lg_saturate(8 * (across * across + down * down - 1));
        const float light =
            b->across * (x - 0.5f) + b->down * (y - 0.4f) + b->texture * (s->g[i] - 0.5f);
        for (int c = 0; c < 3; c++)
            s->r[c * area + i] += share * (lg_saturate(b->color[c] + light) - s->r[c * area + i]);
    }
}

void lg_variation_apply(const lg_variation *variation, const lg_samples *s)
{
    const lg_variation v = *variation;
    if (v.tan > 0)
        tan_skin(v.tan, s);
    /* Scales and rotates colours about the grey axis. */
    const float keep = v.saturation * cosf(v.hue), turn = v.saturation * sinf(v.hue) / sqrtf(3);
    for (int i = 0; i < s->side * s->side; i++) {
        const float r = s->r[i], g = s->g[i], b = s->b[i], grey = (r + g + b) * (1 - keep) / 3;
        s->r[i] = grade(&v, 0, grey + keep * r + turn * (b - g));
        s->g[i] = grade(&v, 1, grey + keep * g + turn * (r - b));
        s->b[i] = grade(&v, 2, grey + keep * b + turn * (g - r));
    }
    if (v.overcast.ramp > 0)
        cloud_over(&v.overcast, s);
    if (v.key != 0)
        change_key(&v, s);
    if (v.backdrop.width > 0)
        add_backdrop(&v.backdrop, s);
}
