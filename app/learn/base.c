#include "learn/base.h"

bool base_check_steps(const loaded_look *base, lg_error *error)
{
    for (const loaded_step *step = base->steps; step < base->steps + base->count; step++)
        if (step->chooser)
            return fail(error, "%s has a look for each input, but a model refines one; name a file",
                        step->settings->text);
    return true;
}

bool base_find_spaces(base_spaces *spaces, const loaded_look *base, const lg_model *start)
{
    lg_model_info info = {.struct_size = sizeof info};
    if (start && lg_model_describe(start, &info, NULL) == LG_OK) {
        spaces->takes = color_space_named(info.input_space, SPACE_OF_STEP, NULL);
        spaces->gives = color_space_named(info.output_space, SPACE_OF_STEP, NULL);
        return info.has_base;
    }
    spaces->takes = base->steps[0].content.takes;
    for (const loaded_step *step = base->steps; step < base->steps + base->count; step++)
        if (color_space_is_set(&step->content.gives))
            spaces->gives = step->content.gives;
    return base->count > 0;
}

bool base_check_input(const base_spaces *base, const color_space *input, const char *name,
                      lg_error *error)
{
    const bool may_be_log = color_space_is_plain_sdr(input) && input->origin < SPACE_KNOWN &&
                            color_space_is_scene(&base->takes);
    return may_be_log || color_spaces_equal(input, &base->takes) ||
           fail(error,
                "%s is %s, but the model's base takes %s; convert it first, or correct its space "
                "with --in-space",
                name, color_space_label(input).text, color_space_label(&base->takes).text);
}

/* A LUT that states no space may be a conversion itself. */
static bool says_where_it_ends(const loaded_look *base)
{
    for (const loaded_step *step = base->steps; step < base->steps + base->count; step++) {
        const step_content *c = &step->content;
        if (!color_space_is_set(&c->takes) ||
            (color_space_is_scene(&c->takes) && !color_space_is_set(&c->gives)))
            return false;
    }
    return true;
}

bool base_resolve(resolved_look *resolved, const loaded_look *base, medium kind,
                  const color_space *from, const color_space *to, lg_error *error)
{
    look_settings settings = *base->settings;
    settings.in_spaces.count = 0; /* `from` follows them already */
    loaded_look look = *base;
    look.settings = &settings;
    look_input input = {kind, .space = *from, .output = OUTPUT_ANY_SPACE};
    input.space.stated_by = from->origin == SPACE_ASSUMED ? NULL : "the originals";
    bool ok = look_resolve(&look, &input, resolved, error);
    if (ok && color_space_is_set(to) && says_where_it_ends(base) &&
        !color_spaces_count_as_one(&resolved->output, to)) {
        const step_settings conversion = {STEP_CONVERT, "auto", .strength = 1, .to = *to};
        look.steps[look.count++] = (loaded_step){.settings = &conversion};
        resolved_look_free(resolved);
        ok = look_resolve(&look, &input, resolved, error);
    }
    resolved->settings = base->settings;
    return ok;
}
