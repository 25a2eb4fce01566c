/* The order and the values in this chain must never change, or every stored ledger would go out of
 * date. Anything new is appended, and only if it is in use. */
#include "batch/recipe.h"

#include "base/hash.h"

#include <strings.h>

enum {
    PROBE_NODES = 65
};

/* What the steps do to a lattice of colours, in plain C so that every machine agrees. It stands in
 * for steps that have no file to hash. */
static bool hash_effect(uint64_t *chain, const lg_look *look, lg_error *error)
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U16};
    const lg_plan_options how = {sizeof how, .cpu_level = LG_CPU_C};
    uint16_t row[PROBE_NODES][3];
    const lg_image image = {PROBE_NODES, 1, {row}, {sizeof row}};
    lg_plan *plan;
    lg_predictor *predictor = NULL;
    bool ok = lg_plan_create(look, &format, &format, &how, &plan, error) == LG_OK &&
              lg_predictor_create(plan, &predictor, error) == LG_OK;
    const lg_apply_options with = {sizeof with, .predictor = predictor};
    for (int y = 0; ok && y < PROBE_NODES * PROBE_NODES; y++) {
        for (int x = 0; x < PROBE_NODES; x++)
            for (int c = 0, rest = y * PROBE_NODES + x; c < 3; c++, rest /= PROBE_NODES)
                row[x][c] = rest % PROBE_NODES * UINT16_MAX / (PROBE_NODES - 1);
        ok = (y > 0 || lg_predictor_update(predictor, &image, NULL, error) == LG_OK) &&
             lg_plan_apply(plan, &image, &image, &with, error) == LG_OK;
        hash_bytes(chain, row, sizeof row);
    }
    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    return ok;
}

static void hash_clip_settings(uint64_t *chain, const batch *b)
{
    const video_settings *v = b->video;
    hash_numbers(chain, v->crf, v->bitrate, v->preset, v->in_matrix, v->in_range, v->out_range,
                 b->look->settings->out_color, b->range.start, b->range.duration, v->salvage);
    hash_text(chain, v->codec);
    hash_text(chain, v->pixel_format);
    for (int i = 0; i < v->encoder_options.count; i++)
        hash_text(chain, v->encoder_options.pairs[i]);
}

static void hash_photo_settings(uint64_t *chain, const batch *b)
{
    const photo_settings *p = b->photo;
    /* What any other --lut-space does is among an input's additions. */
    const char *lut_space = b->look->settings->lut_space;
    hash_numbers(chain, photo_format_number(p->format), p->quality, p->sampling,
                 b->look->lut_profile.size || (lut_space && strcasecmp(lut_space, "srgb") == 0));
    if (b->look->lut_profile.size)
        hash_loaded_file(chain, span_of(&b->look->lut_profile), 0);
}

static void append_if_set(uint64_t *chain, uint64_t hash)
{
    if (hash)
        hash_bytes(chain, &hash, sizeof hash);
}

bool recipes_compute(recipes *result, const batch *b, lg_error *error)
{
    uint64_t of_look = b->look->digest.chain;
    if (b->look->digest.partial && !hash_effect(&of_look, b->look->contents, error))
        return false;
    *result = (recipes){of_look, of_look};
    hash_photo_settings(&result->photo, b);
    hash_clip_settings(&result->clip, b);
    append_if_set(&result->photo, b->settings->other_options.photos);
    append_if_set(&result->clip, b->settings->other_options.clips);
    return true;
}

uint64_t recipe_for_input(uint64_t recipe, uint64_t look_additions)
{
    append_if_set(&recipe, look_additions);
    return recipe;
}
