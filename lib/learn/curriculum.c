#include "learn/curriculum.h"

#include <math.h>

/* The share of good photos sets how sure a model must be before it acts: with more, it harms fewer
 * and mends fewer. */
#define GOOD_SHARE 0.24f
#define LETTERBOX_SHARE 0.08f

/* Of the good photos that are taken as they are. */
#define FADE_SHARE 0.02f
#define TITLE_SHARE 0.04f

/* The share that an editor has graded. A frame of a bracket comes straight from the camera. */
#define GRADED_GOOD 0.5f
#define GRADED_FAULTY 0.25f

typedef struct photos {
    lg_example *const *examples;
    int count;
} photos;

/* ---- Choosing a photo ---- */

typedef struct summary {
    float mean[3]; /* what is clipped counts as middle grey */
    float skin;    /* the share that may be skin */
    float sky;     /* and that is bright and smooth */
} summary;

static summary summary_of(const lg_example *e)
{
    enum {
        SIDE = 8
    };
    const int step = e->side / 64;
    summary s = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = (2 * (i % SIDE) + 1) * e->side / (2 * SIDE);
        const int y = (2 * (i / SIDE) + 1) * e->side / (2 * SIDE);
        const lg_pixel *pixel = &e->before[y * e->side + x];
        const lg_pixel *near = &e->before[(y + step) * e->side + x + step];
        float rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = (float)pixel->rgb[c] / LG_EXAMPLE_WHITE;
        const bool smooth = fabsf((float)near->rgb[1] / LG_EXAMPLE_WHITE - rgb[1]) < 0.02f;
        if (smooth && (rgb[0] + rgb[1] + rgb[2]) / 3 > 0.55f)
            s.sky += 1.0f / (SIDE * SIDE);
        for (int c = 0; c < 3; c++)
            s.mean[c] += (rgb[1] >= LG_WHITE ? 0.45f : rgb[c]) / (SIDE * SIDE);
        s.skin += lg_skin_likeness(rgb[0], rgb[1], rgb[2]) / (SIDE * SIDE);
    }
    return s;
}

/* Night, snow, sunsets and close portraits are rare, but they are what looks like a fault. */
static float oddness(summary s)
{
    return fabsf((s.mean[0] + s.mean[1] + s.mean[2]) / 3 - 0.45f) +
           0.25f * fabsf(s.mean[0] - s.mean[2]) + 0.2f * s.skin;
}

static float plainness(summary s)
{
    return -oddness(s);
}

static float skin_share(summary s)
{
    return s.skin;
}

static float sky_share(summary s)
{
    return s.sky;
}

static const lg_example *draw_any(photos from, lg_random *r)
{
    return from.examples[lg_random_below(r, from.count)];
}

static const lg_example *draw_best(photos from, float (*score)(summary), int among, lg_random *r)
{
    const lg_example *best = NULL;
    float most = 0;
    for (int i = 0; i < among; i++) {
        const lg_example *candidate = draw_any(from, r);
        const float own = score(summary_of(candidate));
        if (!best || own > most) {
            best = candidate;
            most = own;
        }
    }
    return best;
}

/* ---- Making a scene of it ---- */

static lg_scene augmented(const lg_example *e, float graded, lg_random *r)
{
    lg_scene s = lg_scene_plain(e);
    lg_scene_augment(&s, graded, r);
    return s;
}

/* What photographers do on purpose and few collections have enough of. */
static const struct style {
    void (*vary)(lg_variation *, lg_random *);
    float (*suits)(summary); /* picks the photo among so many; NULL takes any */
    int among;
    float share; /* of the good scenes */
} styles[] = {{lg_variation_make_moody, NULL, 1, 0.15f},
              {lg_variation_darken_skin, skin_share, 10, 0.18f},
              {lg_variation_make_product_shot, NULL, 1, 0.07f},
              {lg_variation_make_overcast, sky_share, 5, 0.075f}};

static lg_scene draw_good(photos from, bool still, lg_random *r)
{
    float left = lg_random_between(r, 0, 1);
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++) {
        const struct style *style = &styles[i];
        left -= style->share;
        if (left < 0) {
            const lg_example *photo =
                style->suits ? draw_best(from, style->suits, style->among, r) : draw_any(from, r);
            lg_scene s = augmented(photo, GRADED_GOOD, r);
            style->vary(&s.variation, r);
            return s;
        }
    }
    lg_scene s = augmented(draw_best(from, oddness, 3, r), GRADED_GOOD, r);
    if (still && lg_random_chance(r, FADE_SHARE))
        lg_scene_fade(&s, r);
    else if (still && lg_random_chance(r, TITLE_SHARE))
        lg_scene_make_title(&s, r);
    return s;
}

static lg_fault_kind draw_fault_kind(lg_random *r)
{
    static const float shares[LG_FAULT_KINDS] = {
        [LG_FAULT_SLIGHT] = 0.36f,       [LG_FAULT_UNEVEN] = 0.03f,         [LG_FAULT_DARK] = 0.04f,
        [LG_FAULT_DARK_BRACKET] = 0.25f, [LG_FAULT_BRIGHT_BRACKET] = 0.22f, [LG_FAULT_CAST] = 0.1f};

    float left = lg_random_between(r, 0, 1);
    int kind = 0;
    while (kind + 1 < LG_FAULT_KINDS && left >= shares[kind])
        left -= shares[kind++];
    return (lg_fault_kind)kind;
}

/* A bracket's target is an ordinary exposure, which would be wrong for a night or a portrait. */
static lg_scene draw_faulty(photos from, lg_random *r)
{
    const lg_fault_kind kind = draw_fault_kind(r);
    lg_scene s = kind == LG_FAULT_DARK_BRACKET || kind == LG_FAULT_BRIGHT_BRACKET
                     ? augmented(draw_best(from, plainness, 3, r), 0, r)
                     : augmented(draw_any(from, r), GRADED_FAULTY, r);
    lg_scene_spoil(&s, kind, r);
    return s;
}

lg_scene lg_draw_scene(lg_example *const *examples, int count, bool still, lg_random *r)
{
    const photos from = {examples, count};
    lg_scene s = examples[0]->after                ? augmented(draw_any(from, r), 0, r)
                 : lg_random_chance(r, GOOD_SHARE) ? draw_good(from, still, r)
                                                   : draw_faulty(from, r);
    if (still && lg_random_chance(r, LETTERBOX_SHARE))
        lg_scene_letterbox(&s, r);
    return s;
}
