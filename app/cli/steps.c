#include "cli/steps.h"

#include <string.h>

#include "cli/values.h"
#include "look/settings.h"

static step_settings *last_step(step_list *list)
{
    return list->pack.text && list->count == list->steps_before_pack ? &list->pack
           : list->count                                             ? &list->steps[list->count - 1]
                                                                     : NULL;
}

static bool add_step(step_kind kind, const option *o, const char *text, step_list *list,
                     lg_error *error)
{
    if (list->count == LG_MAX_STEPS)
        return fail(error, "at most %d steps", LG_MAX_STEPS);
    step_settings *step = &list->steps[list->count++];
    *step = (step_settings){kind, text, .strength = 1};
    return o->high > 0 ? parse_real(o, text, &step->amount, error)
                       : parse_text(o, text, &step->text, error);
}

#define DEFINE_STEP_PARSER(name, kind)                                         \
    bool name(const option *o, const char *text, void *field, lg_error *error) \
    {                                                                          \
        return add_step(kind, o, text, field, error);                          \
    }

DEFINE_STEP_PARSER(parse_lut, STEP_LUT)
DEFINE_STEP_PARSER(parse_model, STEP_MODEL)
DEFINE_STEP_PARSER(parse_cdl, STEP_CDL)
DEFINE_STEP_PARSER(parse_exposure, STEP_EXPOSURE)
DEFINE_STEP_PARSER(parse_temperature, STEP_TEMPERATURE)
DEFINE_STEP_PARSER(parse_tint, STEP_TINT)
DEFINE_STEP_PARSER(parse_contrast, STEP_CONTRAST)
DEFINE_STEP_PARSER(parse_saturation, STEP_SATURATION)

bool parse_lut_pack(const option *o, const char *text, void *field, lg_error *error)
{
    step_list *list = field;
    list->pack = (step_settings){STEP_LUT, .strength = 1};
    list->steps_before_pack = list->count;
    return parse_text(o, text, &list->pack.text, error);
}

static bool parse_space(const char *text, size_t length, color_space *space, lg_error *error)
{
    char name[64], known[600] = "";
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    *space = color_space_named(name, SPACE_KNOWN, NULL);
    for (int i = 0; !color_space_is_set(space) && lg_color_space_builtin_name(i); i++)
        snprintf(strchr(known, '\0'), sizeof known - strlen(known), " %s",
                 lg_color_space_builtin_name(i));
    return color_space_is_set(space) ||
           fail(error, "a colour space in place of \"%s\":%s", name, known);
}

bool parse_convert(const option *o, const char *text, void *field, lg_error *error)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return fail(error, "FROM:TO, such as auto:bt709 or slog3:acescct");
    if (!add_step(STEP_CONVERT, o, text, field, error))
        return false;
    step_settings *step = last_step(field);
    return (strncasecmp(text, "auto:", strlen("auto:")) == 0 ||
            parse_space(text, colon - text, &step->from, error)) &&
           parse_space(colon + 1, strlen(colon + 1), &step->to, error);
}

bool parse_strength(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    step_settings *step = last_step(field);
    if (!step || step->strength_given)
        return fail(error, "a step of its own before it, as in --lut look.cube --strength 60%%");
    if (step->kind == STEP_CONVERT)
        return fail(error, "another step before it; --convert takes no strength");
    const char *rest = scan_number(text, &step->strength);
    if (rest && *rest == '%') {
        step->strength /= 100;
        rest++;
    }
    step->strength_given = true;
    if (!rest || *rest || step->strength < 0 || step->strength > 1)
        return fail(error, "a number from 0 to 1, or a percentage such as 60%%");
    return true;
}

bool parse_invert(const option *o, const char *text, void *field, lg_error *error)
{
    step_settings *step = last_step(field);
    if (!step || step->invert)
        return fail(error, "a step of its own before it, as in --lut look.cube --invert");
    if (step->kind == STEP_MODEL)
        return fail(error, "another step before it; a model cannot be inverted");
    if (step->kind == STEP_CONVERT && !color_space_is_set(&step->from))
        return fail(error, "a conversion that names both of its spaces, and not auto");
    return parse_switch(o, text, &step->invert, error);
}

bool parse_cdl_clamp(const option *o, const char *text, void *field, lg_error *error)
{
    step_settings *step = last_step(field);
    return step && step->kind == STEP_CDL ? parse_switch(o, text, &step->clamp, error)
                                          : fail(error, "--cdl as the step before it");
}

bool parse_in_space(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    space_rules *list = field;
    if (list->count == MOST_SPACE_RULES)
        return fail(error, "at most %d of these", MOST_SPACE_RULES);
    space_rule *rule = &list->rules[list->count++];
    const char *equals = strrchr(text, '='), *name = equals ? equals + 1 : text;
    if (equals == text || (equals && equals - text >= (int)sizeof rule->glob))
        return fail(error, "NAME or GLOB=NAME, with a glob of 1 to %zu bytes",
                    sizeof rule->glob - 1);
    snprintf(rule->glob, sizeof rule->glob, "%.*s", equals ? (int)(equals - text) : 0, text);
    return parse_space(name, strlen(name), &rule->space, error);
}
