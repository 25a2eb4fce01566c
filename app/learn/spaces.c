#include "learn/spaces.h"

static bool convert_to_srgb(run *r, example_side *side, const resolved_look *to_srgb,
                            lg_error *error)
{
    const picture *p = side->picture;
    if (!p || color_space_is_plain_sdr(&to_srgb->input))
        return true;
    const lg_format deep = rgb_format(LG_SAMPLE_U16, has_alpha(&p->format));
    side->picture = &side->converted;
    return picture_create(&side->converted, &deep, p->image.width, p->image.height, error) &&
           render_once(r, to_srgb, p, &side->converted, error);
}

/* A clip that is tagged BT.709 may well be log. */
static bool is_known(const color_space *space, medium kind)
{
    return space->origin == SPACE_KNOWN ||
           (space->origin == SPACE_TAGGED &&
            (kind == MEDIUM_PHOTO || !color_space_is_plain_sdr(space)));
}

bool bring_into_one_space(run *r, const loaded_look *no_steps, example_side sides[2],
                          lg_look_notes *notes, lg_error *error)
{
    resolved_look to_srgb[2] = {0};
    bool ok = true, all_sdr = true;
    for (int i = 0; ok && i < 2; i++) {
        look_input input = sides[sides[i].picture ? i : 0].input;
        input.output = OUTPUT_SRGB;
        ok = look_resolve(no_steps, &input, &to_srgb[i], error);
        all_sdr &= to_srgb[i].input.formula.kind == LG_COLOR_SDR;
    }
    *notes = (lg_look_notes){.struct_size = sizeof *notes};
    const color_space *before = &to_srgb[0].input, *after = &to_srgb[1].input;
    if (ok && all_sdr) {
        ok = convert_to_srgb(r, &sides[0], &to_srgb[0], error) &&
             convert_to_srgb(r, &sides[1], &to_srgb[1], error);
        if (is_known(before, sides[0].input.kind))
            snprintf(notes->input_space, sizeof notes->input_space, "srgb");
    } else if (ok && is_known(before, sides[0].input.kind)) {
        color_space_note(before, notes->input_space);
        if (after->origin != SPACE_ASSUMED)
            color_space_note(after, notes->output_space);
        /* One display space alone would say that the look stays in it. */
        if (!*notes->output_space && !color_space_is_scene(before))
            *notes->input_space = '\0';
    }
    resolved_look_free(&to_srgb[0]);
    resolved_look_free(&to_srgb[1]);
    return ok;
}
