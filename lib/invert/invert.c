/* Undoes a look a step at a time, and measures how much of it cannot be undone. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "color/stage.h"
#include "invert/stages.h"
#include "resample/resample.h"

enum {
    TEST_COLORS = 20000
};

#define LOST (2.0 / 255) /* a colour that comes back further off than this */

/* A blend has no inverse in closed form, so it is sampled first. */
static lg_status lower_forward(const lg_look *look, int step, lg_sequence *forward, lg_error *error)
{
    const float strength = look->steps[step].strength;
    if (strength == 0)
        return lg_sequence_add_formula(forward, lg_scale_stage(1, 0), error);
    if (strength == 1)
        return lg_sequence_add_step(forward, &look->steps[step], error);
    const lg_look alone = lg_look_view(look, step, 1);
    return lg_sequence_add_resampled(forward, &alone, error);
}

static lg_status invert_step(const lg_look *look, int step, int *tables, lg_step *inverse,
                             lg_error *error)
{
    lg_sequence forward = {0}, backward = {0};
    lg_status status = lower_forward(look, step, &forward, error);
    for (int s = 0; s < forward.list.count; s++)
        *tables += forward.list.infos[s].table && forward.list.infos[s].table->dimensions == 3;
    if (status == LG_OK && *tables > LG_MAX_JOINED_STEPS)
        status = lg_fail(error, LG_ERROR_LIMIT, "at most %d 3D tables can be inverted at once",
                         LG_MAX_JOINED_STEPS);
    if (status == LG_OK)
        status = lg_sequence_add_inverse(&backward, &forward.list, error);
    if (status == LG_OK)
        status = lg_step_set_sequence(inverse, &backward, error);
    inverse->strength = 1;
    lg_sequence_free(&forward);
    lg_sequence_free(&backward);
    return status;
}

/* Spreads colours evenly over the domain of the look's first LUT, or else over 0..1. */
static float test_value(const lg_lut_info *first, int index)
{
    /* Powers of the reciprocal of the root of x^4 = x + 1 step through a cube without clumping. */
    static const double strides[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const int c = index % 3, color = index / 3;
    const double low = first->domain_min[c], high = first->domain_max[c];
    return (float)(low + (high - low) * fmod(0.5 + color * strides[c], 1));
}

static lg_status count_lost(const lg_look *look, const lg_look *inverse, float *rgb, int *lost,
                            lg_error *error)
{
    lg_lut_info first = {sizeof first, .domain_max = {1, 1, 1}};
    if (lg_look_lut(look, 0))
        LG_TRY(lg_lut_describe(lg_look_lut(look, 0), &first, error));
    for (int i = 0; i < 3 * TEST_COLORS; i++)
        rgb[i] = test_value(&first, i);
    LG_TRY(lg_look_evaluate(look, NULL, rgb, TEST_COLORS, error));
    LG_TRY(lg_look_evaluate(inverse, NULL, rgb, TEST_COLORS, error));
    for (int i = 0; i < 3 * TEST_COLORS; i += 3) {
        bool off = false;
        for (int c = 0; c < 3; c++) {
            const double was = test_value(&first, i + c);
            off |= fabs(rgb[i + c] - was) > LOST * fmax(fabs(was), 1);
        }
        *lost += off;
    }
    return LG_OK;
}

static lg_status warn_of_loss(const lg_look *look, const lg_look *inverse,
                              const lg_read_options *options, lg_error *error)
{
    float *rgb = malloc(sizeof(float[3]) * TEST_COLORS);
    if (!rgb)
        return lg_fail_memory(error);
    int lost = 0;
    const lg_status status = count_lost(look, inverse, rgb, &lost, error);
    free(rgb);
    const int tenths = 1000 * lost / TEST_COLORS; /* of a percent */
    if (status == LG_OK && tenths) {
        char message[160];
        snprintf(message, sizeof message,
                 "%d.%d%% of colours cannot be undone, because it is flat or clipped there; the "
                 "inverse gives the nearest that can",
                 tenths / 10, tenths % 10);
        options->warn(options->opaque, message);
    }
    return status;
}

lg_status lg_look_invert(const lg_look *look, const lg_read_options *options, lg_look **inverse,
                         lg_error *error)
{
    LG_CLEAR_OUTPUT(inverse, error);
    LG_REQUIRE(look, error);
    lg_read_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_read_options", error));
    if (lg_look_has_model(look))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a model cannot be inverted, because what it does depends on the picture");
    lg_look *made;
    LG_TRY(lg_look_create(&made, error));
    lg_status status = LG_OK;
    int tables = 0;
    for (int step = look->step_count - 1; status == LG_OK && step >= 0; step--)
        status = invert_step(look, step, &tables, &made->steps[made->step_count++], error);
    if (status == LG_OK && how.warn)
        status = warn_of_loss(look, made, &how, error);
    if (status == LG_OK)
        *inverse = made;
    else
        lg_look_destroy(made);
    return status;
}
