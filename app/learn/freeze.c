#include "learn/freeze.h"

#include <math.h>

#include "render/renderer.h"

typedef struct freeze_request {
    run *run;
    const loaded_look *look;
    lg_look **frozen;
    deviation *lost;
} freeze_request;

static void clamp_to_unit(const color_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (int c = 0; c < 3; c++)
            list->rgb[i][c] = fminf(fmaxf(list->rgb[i][c], 0), 1);
}

static bool freeze_for(void *context, const picture *p, const look_input *input, double aspect,
                       lg_error *error)
{
    (void)aspect;
    const freeze_request *f = context;
    const lg_plan_options how = plan_options(f->run, f->look->settings, LG_DEVICE_CPU);
    resolved_look resolved;
    color_list live = {0}, frozen = {0};
    const bool ok =
        look_resolve(f->look, input, &resolved, error) &&
        lg_look_freeze(resolved.steps, &p->format, &p->image, f->frozen, error) == LG_OK &&
        colors_from_picture(&live, p, error) && colors_from_picture(&frozen, p, error) &&
        colors_render(&live, p->image.width, f->run, &resolved, error) &&
        colors_grade(&frozen, *f->frozen, &how, error);
    if (ok) {
        clamp_to_unit(&live);
        clamp_to_unit(&frozen);
        *f->lost = colors_compare(&live, &frozen);
    }
    resolved_look_free(&resolved);
    colors_free(&live);
    colors_free(&frozen);
    return ok;
}

bool freeze_look(run *r, const loaded_look *l, const picture_source *source, lg_look **frozen,
                 deviation *lost, lg_error *error)
{
    *frozen = NULL;
    return visit_one_picture(r, source, 0, freeze_for, &(freeze_request){r, l, frozen, lost},
                             error);
}
