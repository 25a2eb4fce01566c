#include "learn/freeze.h"

#include <math.h>
#include <stdlib.h>

#include "render/renderer.h"

typedef struct freeze_request {
    run *run;
    const loaded_look *look;
    resolved_look *frozen;
    lg_deviation *lost;
} freeze_request;

/* A row at a time, so that the picture is never copied. */
static bool compare(const picture *p, const lg_look *live, const lg_look *frozen,
                    const lg_plan_options *how, lg_deviation *d, lg_error *error)
{
    const lg_format deep = rgb_format(LG_SAMPLE_U16, false);
    const int width = p->image.width, height = p->image.height;
    picture rows[2] = {0};
    lg_plan *plans[2] = {0};
    lg_predictor *predictor = NULL;
    bool ok = true;
    for (int i = 0; ok && i < 2; i++)
        ok = picture_create(&rows[i], &deep, width, 1, error) &&
             lg_plan_create(i ? frozen : live, &p->format, &deep, how, &plans[i], error) == LG_OK;
    ok = ok && lg_predictor_create(plans[0], &predictor, error) == LG_OK &&
         lg_predictor_update(predictor, &p->image, NULL, error) == LG_OK;
    for (int y = 0; ok && y < height; y++) {
        const lg_image from = {width, 1, {image_row(&p->image, 0, y)}, {0}};
        const lg_apply_options with = {sizeof with, .predictor = predictor,
                                       .frame = &(lg_window){0, -y, width, height}};
        const uint16_t *a = rows[0].image.planes[0], *b = rows[1].image.planes[0];
        ok = lg_plan_apply(plans[0], &from, &rows[0].image, &with, error) == LG_OK &&
             lg_plan_apply(plans[1], &from, &rows[1].image, NULL, error) == LG_OK;
        for (int i = 0; ok && i < 3 * width; i++) {
            const double gap = abs(a[i] - b[i]) * 255.0 / UINT16_MAX;
            d->worst = fmax(d->worst, gap);
            d->mean += gap / (3.0 * width * height);
        }
    }
    lg_predictor_destroy(predictor);
    for (int i = 0; i < 2; i++) {
        lg_plan_destroy(plans[i]);
        picture_free(&rows[i]);
    }
    return ok;
}

/* A LUT can state only a space that has a name, so one for any other profile is made for sRGB. */
static bool restate_in_srgb(resolved_look *look, lg_error *error)
{
    if (look->input.formula.kind != LG_COLOR_SDR || color_space_info(&look->input).name ||
        color_space_is_plain_sdr(&look->input))
        return true;
    const color_space srgb = color_space_named("srgb", SPACE_KNOWN, NULL);
    lg_look *around, *back = NULL;
    const bool ok =
        lg_look_create(&around, error) == LG_OK && lg_look_create(&back, error) == LG_OK &&
        lg_look_add_conversion(around, &srgb.formula, &look->input.formula, error) == LG_OK &&
        lg_look_add_conversion(back, &look->output.formula, &srgb.formula, error) == LG_OK &&
        append_steps(&around, look->steps, error) && append_steps(&around, back, error);
    lg_look_destroy(back);
    lg_look_destroy(look->steps);
    look->steps = around;
    look->input = look->output = srgb;
    return ok;
}

static bool freeze_for(void *context, const picture *p, const look_input *input, double aspect,
                       lg_error *error)
{
    (void)aspect;
    const freeze_request *f = context;
    const lg_plan_options how = plan_options(f->run, f->look->settings, LG_DEVICE_CPU);
    lg_look *fixed = NULL;
    const bool ok =
        look_resolve(f->look, input, f->frozen, error) &&
        lg_look_freeze(f->frozen->steps, &p->format, &p->image, &fixed, error) == LG_OK &&
        compare(p, f->frozen->steps, fixed, &how, f->lost, error);
    lg_look_destroy(f->frozen->steps);
    f->frozen->steps = fixed;
    return ok && restate_in_srgb(f->frozen, error);
}

bool freeze_look(run *r, const loaded_look *l, const picture_source *source, resolved_look *frozen,
                 lg_deviation *lost, lg_error *error)
{
    *frozen = (resolved_look){0};
    *lost = (lg_deviation){0};
    return visit_one_picture(r, source, 0, freeze_for, &(freeze_request){r, l, frozen, lost},
                             error);
}
