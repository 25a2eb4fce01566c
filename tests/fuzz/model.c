/* Any bytes are refused with a message, or are a model that grades a picture. */
#include <stdlib.h>

#include <lutgrade/learn.h>

static void grade_with(const lg_model *model)
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8};
    uint8_t pixels[] = {0, 0, 0, 200, 90, 40, 255, 255, 255};
    const lg_image image = {3, 1, {pixels}, {sizeof pixels}};
    lg_look *look;
    lg_plan *plan;
    lg_predictor *predictor;
    if (lg_look_create(&look, NULL) || lg_look_add_model(look, model, 1, NULL) ||
        lg_plan_create(look, &format, &format, NULL, &plan, NULL) ||
        lg_predictor_create(plan, &predictor, NULL))
        abort();
    const lg_apply_options how = {sizeof how, .predictor = predictor};
    if (lg_predictor_update(predictor, &image, NULL, NULL) ||
        lg_plan_apply(plan, &image, &image, &how, NULL))
        abort();
    lg_predictor_destroy(predictor);
    lg_plan_destroy(plan);
    lg_look_destroy(look);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lg_model *model;
    lg_error error = {LG_OK, ""};
    if (lg_model_read_memory(data, size, "input", &model, &error) == LG_OK)
        grade_with(model);
    else if (model || !error.message[0])
        abort();
    lg_model_destroy(model);
    return 0;
}
