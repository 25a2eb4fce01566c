#include "lut/colors.h"

#include <math.h>
#include <stdlib.h>

static const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};

bool colors_create(color_list *list, size_t count, lg_error *error)
{
    list->rgb = calloc(count, sizeof *list->rgb);
    list->count = list->rgb ? count : 0;
    return list->rgb || fail(error, "out of memory");
}

void colors_free(color_list *list)
{
    free(list->rgb);
    *list = (color_list){0};
}

static picture as_picture(const color_list *list, int width)
{
    const lg_image image = {
        width, (int)(list->count / width), {list->rgb}, {(ptrdiff_t)sizeof *list->rgb * width}};
    return (picture){floats, image, .orientation = 1};
}

bool colors_from_picture(color_list *list, const picture *p, lg_error *error)
{
    if (!colors_create(list, (size_t)p->image.width * p->image.height, error))
        return false;
    const picture view = as_picture(list, p->image.width);
    if (picture_convert(p, &view, error))
        return true;
    colors_free(list);
    return false;
}

bool colors_ramp(color_list *list, size_t count, lg_error *error)
{
    const bool ok = colors_create(list, count, error);
    for (size_t i = 0; i < list->count; i++)
        list->rgb[i][0] = list->rgb[i][1] = list->rgb[i][2] = (float)i / (float)(count - 1);
    return ok;
}

bool colors_scattered(color_list *list, size_t count, lg_error *error)
{
    /* Powers of the reciprocal of the root of x^4 = x + 1 step through a cube without clumping. */
    static const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const bool ok = colors_create(list, count, error);
    for (size_t i = 0; i < list->count; i++)
        for (int c = 0; c < 3; c++)
            list->rgb[i][c] = (float)fmod(0.5 + (double)i * steps[c], 1);
    return ok;
}

bool colors_grade(const color_list *list, const lg_look *steps, const lg_plan_options *how,
                  lg_error *error)
{
    lg_plan *plan;
    bool ok = lg_plan_create(steps, &floats, &floats, how, &plan, error) == LG_OK;
    for (size_t done = 0; ok && done < list->count; done += LG_MAX_IMAGE_SIDE) {
        const size_t rest = list->count - done;
        const lg_image row = {
            rest < LG_MAX_IMAGE_SIDE ? (int)rest : LG_MAX_IMAGE_SIDE, 1, {list->rgb + done}, {0}};
        ok = lg_plan_apply(plan, &row, &row, NULL, error) == LG_OK;
    }
    lg_plan_destroy(plan);
    return ok;
}

bool colors_render(const color_list *list, int width, run *r, const resolved_look *look,
                   lg_error *error)
{
    picture view = as_picture(list, width);
    return render_once(r, look, &view, &view, error);
}
