#include "common/grader.h"

lg_status grader_set(grader *g, const lg_look *look, const lg_format *in, const lg_format *out,
                     lg_interpolation interpolation, lg_error *error)
{
    const lg_plan_options options = {sizeof options, .interpolation = interpolation};
    grader next = {0};
    lg_status status = lg_plan_create(look, in, out, &options, &next.plan, error);
    if (g->predictor && lg_predictor_set_plan(g->predictor, next.plan, NULL) == LG_OK) {
        next.predictor = g->predictor;
        g->predictor = NULL;
    } else if (status == LG_OK && lg_look_has_model(look)) {
        status = lg_predictor_create(next.plan, &next.predictor, error);
    }
    grader_clear(g);
    *g = next;
    if (status != LG_OK)
        grader_clear(g);
    return status;
}

void grader_clear(grader *g)
{
    lg_predictor_destroy(g->predictor);
    lg_plan_destroy(g->plan);
    *g = (grader){0};
}

lg_status grader_run(const grader *g, frame_order order, const lg_image *in, const lg_image *out,
                     lg_error *error)
{
    if (order == FRAME_AFTER_SEEK)
        lg_predictor_reset(g->predictor);
    const lg_status status = !g->predictor ? LG_OK
                             : order == FRAME_AGAIN
                                 ? lg_predictor_repeat(g->predictor, in, NULL, error)
                                 : lg_predictor_update(g->predictor, in, NULL, error);
    const lg_apply_options how = {sizeof how, .predictor = g->predictor};
    return status == LG_OK ? lg_plan_apply(g->plan, in, out, &how, error) : status;
}
