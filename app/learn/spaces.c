#include "learn/spaces.h"

const loaded_look *conversion_look_init(conversion_look *c, const space_rules *in_spaces,
                                        const color_space *to)
{
    c->settings = (look_settings){.list.count = 1, .in_spaces = *in_spaces};
    c->settings.list.steps[0] =
        (step_settings){STEP_CONVERT, "auto", .strength = 1,
                        .to = to ? *to : color_space_named("bt709", SPACE_KNOWN, NULL)};
    c->look = (loaded_look){&c->settings, 1, .steps[0].settings = c->settings.list.steps};
    return &c->look;
}

bool resolve_conversion(resolved_look *resolved, const space_rules *in_spaces, look_input input,
                        const color_space *to, lg_error *error)
{
    static const look_settings defaults = {0};
    conversion_look c;
    conversion_look_init(&c, in_spaces, to);
    c.look.count = to != NULL;
    input.output = to ? OUTPUT_ANY_SPACE : OUTPUT_SRGB;
    bool ok = look_resolve(&c.look, &input, resolved, error);
    if (ok && !to && color_space_is_scene(&resolved->input)) {
        resolved_look_free(resolved);
        c.look.count = 1;
        ok = look_resolve(&c.look, &input, resolved, error);
    }
    resolved->settings = &defaults;
    return ok;
}

bool convert_side(run *r, example_side *side, const resolved_look *look, lg_error *error)
{
    const picture *p = side->picture;
    if (!look->settings->list.count && color_spaces_equal(&look->input, &look->output))
        return true;
    const lg_format deep = rgb_format(LG_SAMPLE_U16, has_alpha(&p->format));
    side->picture = &side->converted;
    return picture_create(&side->converted, &deep, p->image.width, p->image.height, error) &&
           render_once(r, look, p, &side->converted, error);
}

/* A clip that is tagged BT.709 may well be log. */
bool space_is_known(const color_space *space, medium kind)
{
    return space->origin == SPACE_KNOWN ||
           (space->origin == SPACE_TAGGED &&
            (kind == MEDIUM_PHOTO || !color_space_is_plain_sdr(space)));
}

bool prepare_side(run *r, const space_rules *in_spaces, const loaded_look *model, bool for_display,
                  example_side *side, lg_error *error)
{
    look_input input = side->input;
    input.output = OUTPUT_SRGB;
    resolved_look shown;
    bool ok = model ? look_resolve(model, &input, &shown, error)
                    : resolve_conversion(&shown, in_spaces, input, NULL, error);
    const bool is_sdr = shown.input.formula.kind == LG_COLOR_SDR;
    side->space = (color_space){shown.input.formula, .origin = shown.input.origin};
    if (ok && (is_sdr || for_display)) {
        ok = convert_side(r, side, &shown, error);
        /* Only a plain tag leaves open that the picture is log. */
        const space_origin origin =
            color_space_is_plain_sdr(&shown.input) ? shown.input.origin : SPACE_KNOWN;
        side->space = color_space_named(plain_space_of(input.kind), origin, NULL);
    }
    resolved_look_free(&shown);
    return ok;
}

lg_look_notes notes_of_spaces(const color_space *before, const color_space *after, medium kind)
{
    lg_look_notes notes = {.struct_size = sizeof notes};
    const bool stays_sdr = color_space_is_plain_sdr(before) &&
                           (!color_space_is_set(after) || color_space_is_plain_sdr(after));
    /* An untagged edit of log may well be log too. An untagged EXR is linear, as anywhere else. */
    const bool may_be_log = color_space_is_scene(before) && after->origin == SPACE_ASSUMED &&
                            color_space_is_plain_sdr(after);
    if (!stays_sdr && color_space_is_set(after) && !may_be_log)
        color_space_note(after, notes.output_space);
    /* One display space alone would say that the look stays in it. */
    if (*notes.output_space ||
        (space_is_known(before, kind) && (stays_sdr || color_space_is_scene(before))))
        color_space_note(before, notes.input_space);
    return notes;
}

void report_spaces(const reporter *to, const char *name, const lg_look_notes *notes)
{
    if (*notes->output_space)
        report_note(to, "%s takes %s and gives %s", name,
                    *notes->input_space ? notes->input_space : "the stored values",
                    notes->output_space);
}
