/* frei0r's entry points. */
#include <frei0r.h>

#include "filter.h"

/* Projects store parameters by number and by name, so both are fixed. */
enum {
    FILE_NAME,
    STRENGTH,
    INTERPOLATION,
    PARAMETER_COUNT
};

static const f0r_param_info_t parameters[PARAMETER_COUNT] = {
    [FILE_NAME] = {"file", F0R_PARAM_STRING, "A LUT or a model, or the name of a built-in one"},
    [STRENGTH] = {"strength", F0R_PARAM_DOUBLE, "How much of the look to apply"},
    [INTERPOLATION] = {"interpolation", F0R_PARAM_STRING, "tetrahedral or trilinear"},
};

int f0r_init(void)
{
    return 1;
}

void f0r_deinit(void)
{
}

void f0r_get_plugin_info(f0r_plugin_info_t *info)
{
    *info = (f0r_plugin_info_t){
        .name = "lutgrade",
        .author = "The lutgrade authors",
        .plugin_type = F0R_PLUGIN_TYPE_FILTER,
        .color_model = F0R_COLOR_MODEL_RGBA8888,
        .frei0r_version = FREI0R_MAJOR_VERSION,
        .major_version = LG_VERSION_MAJOR,
        .minor_version = LG_VERSION_MINOR,
        .num_params = PARAMETER_COUNT,
        .explanation = "Grades colour with a lookup table, or a model that adapts to the picture",
    };
}

void f0r_get_param_info(f0r_param_info_t *info, int param_index)
{
    if (param_index >= 0 && param_index < PARAMETER_COUNT)
        *info = parameters[param_index];
}

f0r_instance_t f0r_construct(unsigned width, unsigned height)
{
    if (width > LG_MAX_IMAGE_SIDE || height > LG_MAX_IMAGE_SIDE)
        return NULL;
    return filter_create((int)width, (int)height);
}

void f0r_destruct(f0r_instance_t instance)
{
    filter_destroy(instance);
}

static const char *text_of(f0r_param_t param)
{
    const char *text = *(f0r_param_string *)param;
    return text ? text : "";
}

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    if (param_index == FILE_NAME)
        filter_set_file(instance, text_of(param));
    else if (param_index == STRENGTH)
        filter_set_strength(instance, *(f0r_param_double *)param);
    else if (param_index == INTERPOLATION)
        filter_set_interpolation(instance, text_of(param));
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    const filter_settings settings = filter_get(instance);
    if (param_index == FILE_NAME)
        *(const char **)param = settings.file;
    else if (param_index == STRENGTH)
        *(f0r_param_double *)param = settings.strength;
    else if (param_index == INTERPOLATION)
        *(const char **)param = settings.interpolation;
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t *inframe, uint32_t *outframe)
{
    filter_grade(instance, time, inframe, outframe);
}
