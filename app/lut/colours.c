#include "lut/colours.h"

#include <math.h>
#include <stdlib.h>

#include <lutgrade/learn.h>

#include "cli/report.h"

static const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};

bool colours_create(colour_list *list, size_t count, lg_error *error)
{
    list->rgb = calloc(count, sizeof *list->rgb);
    list->count = list->rgb ? count : 0;
    return list->rgb || fail(error, "out of memory");
}

void colours_free(colour_list *list)
{
    free(list->rgb);
    *list = (colour_list){0};
}

picture colours_as_picture(const colour_list *list, int width, int height)
{
    return (picture){
        floats, {width, height, {list->rgb}, {(ptrdiff_t)sizeof *list->rgb * width}}, 1};
}

bool colours_from_picture(colour_list *list, const picture *p, lg_error *error)
{
    lg_look *nothing = NULL;
    lg_plan *plan = NULL;
    bool ok = colours_create(list, (size_t)p->image.width * p->image.height, error);
    const picture view = colours_as_picture(list, p->image.width, p->image.height);
    ok = ok && lg_look_create(&nothing, error) == LG_OK &&
         lg_plan_create(nothing, &p->format, &floats, NULL, &plan, error) == LG_OK &&
         lg_plan_apply(plan, &p->image, &view.image, NULL, error) == LG_OK;
    lg_plan_destroy(plan);
    lg_look_destroy(nothing);
    if (!ok)
        colours_free(list);
    return ok;
}

bool colours_grid(colour_list *list, int size, lg_error *error)
{
    const bool ok = colours_create(list, (size_t)size * size * size, error);
    for (size_t i = 0; i < list->count; i++)
        for (size_t c = 0, rest = i; c < 3; c++, rest /= size)
            list->rgb[i][c] = (float)(rest % size) / (float)(size - 1);
    return ok;
}

bool colours_ramp(colour_list *list, size_t count, lg_error *error)
{
    const bool ok = colours_create(list, count, error);
    for (size_t i = 0; i < list->count; i++)
        list->rgb[i][0] = list->rgb[i][1] = list->rgb[i][2] = (float)i / (float)(count - 1);
    return ok;
}

bool colours_scattered(colour_list *list, size_t count, lg_error *error)
{
    /* Powers of the reciprocal of the root of x^4 = x + 1 step through a cube without clumping. */
    static const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const bool ok = colours_create(list, count, error);
    for (size_t i = 0; i < list->count; i++)
        for (int c = 0; c < 3; c++)
            list->rgb[i][c] = (float)fmod(0.5 + (double)i * steps[c], 1);
    return ok;
}

bool colours_grade(const colour_list *list, const lg_look *look, const options *o, lg_error *error)
{
    const lg_plan_options how = options_for_plan(o, LG_DEVICE_CPU);
    lg_plan *plan;
    bool ok = lg_plan_create(look, &floats, &floats, &how, &plan, error) == LG_OK;
    for (size_t done = 0; ok && done < list->count; done += LG_MAX_IMAGE_SIDE) {
        const size_t rest = list->count - done;
        const lg_image row = {
            rest < LG_MAX_IMAGE_SIDE ? (int)rest : LG_MAX_IMAGE_SIDE, 1, {list->rgb + done}, {0}};
        ok = lg_plan_apply(plan, &row, &row, NULL, error) == LG_OK;
    }
    lg_plan_destroy(plan);
    return ok;
}

bool colours_grade_picture(const colour_list *list, int width, const lg_look *look,
                           const options *o, lg_error *error)
{
    const lg_image image = colours_as_picture(list, width, (int)(list->count / width)).image;
    const lg_plan_options how = options_for_plan(o, LG_DEVICE_CPU);
    lg_plan *plan;
    lg_predictor *predictor = NULL;
    bool ok = lg_plan_create(look, &floats, &floats, &how, &plan, error) == LG_OK &&
              lg_predictor_create(plan, &predictor, error) == LG_OK &&
              lg_predictor_update(predictor, &image, NULL, error) == LG_OK;
    const lg_apply_options with = {sizeof with, .predictor = predictor};
    ok = ok && lg_plan_apply(plan, &image, &image, &with, error) == LG_OK;
    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    return ok;
}

bool colours_look_up(const colour_list *list, const lg_lut *lut, const options *o, lg_error *error)
{
    lg_look *look;
    const bool ok = lg_look_create(&look, error) == LG_OK &&
                    lg_look_add_lut(look, lut, 1, error) == LG_OK &&
                    colours_grade(list, look, o, error);
    lg_look_destroy(look);
    return ok;
}
