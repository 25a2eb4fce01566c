#include "look/resolve.h"

#include <stdarg.h>

#include "base/hash.h"
#include "look/chain.h"

typedef struct resolver {
    const loaded_look *look;
    const look_input *input;
    resolved_look *result;
    step_chain chain;
    step_content contents[LG_MAX_STEPS + 1]; /* by step, with any choice for this input made */

    bool as_recorded;   /* no LUT or conversion has touched the values yet */
    bool converted;     /* they have been taken into another space for good */
    bool may_exceed;    /* they can lie beyond 0..1 */
    bool unknown_lut;   /* a LUT that states no space has had them since the last conversion */
    bool only_tag;      /* so --out-color says what they are, and does not convert them */
    bool as_asked;      /* they are in a space that the user converted them to, or ran a LUT into */
    bool seen_lut_file; /* or model file */
} resolver;

#define LABEL(space) color_space_label(space).text

PRINTF_LIKE(3) static void say(resolver *r, severity level, const char *format, ...)
{
    if (r->result->message_count == MOST_LOOK_MESSAGES)
        return;
    look_message *message = &r->result->messages[r->result->message_count++];
    message->level = level;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}

/* ---- Comparing spaces ---- */

/* Whether what is known of the values rules out that they are in `claimed`. */
static bool contradicts(const resolver *r, const color_space *claimed)
{
    const color_space *current = &r->chain.current;
    const bool may_be_log = current->origin == SPACE_TAGGED && color_space_is_plain_sdr(current) &&
                            color_space_is_scene(claimed);
    return current->origin != SPACE_ASSUMED && !r->unknown_lut && !may_be_log &&
           !color_spaces_count_as_one(current, claimed);
}

static bool has_unknown_curve(const resolver *r)
{
    return r->input->unknown_curve && r->as_recorded && r->chain.current.origin == SPACE_ASSUMED;
}

/* Takes the user's word that the values are in `claimed`. */
static void adopt(resolver *r, const color_space *claimed)
{
    color_space *current = &r->chain.current;
    if (color_spaces_equal(current, claimed) && current->origin != SPACE_ASSUMED)
        return; /* keeps the peak that the metadata gave */
    *current = (color_space){claimed->formula, SPACE_KNOWN, .stated_by = "the look"};
    r->result->retagged = true;
}

static void now_in(resolver *r, const color_space *space, space_origin origin)
{
    r->chain.current = (color_space){space->formula, .origin = origin};
    r->result->retagged = true;
    r->as_recorded = false;
}

/* To call when a step is about to read the values by the current space's curve. */
static void use_curve(resolver *r)
{
    r->result->relies_on_input_space |= r->as_recorded;
    r->result->expects_full_range |=
        r->as_recorded && color_space_info(&r->chain.current).full_range;
}

static bool convert(resolver *r, const color_space *to, bool as_inverse)
{
    use_curve(r);
    /* Rendering and tone mapping end within 0..1. */
    r->may_exceed =
        to->formula.kind != LG_COLOR_SDR || r->chain.current.formula.kind == LG_COLOR_SDR;
    r->converted = true;
    r->unknown_lut = r->only_tag = r->as_asked = false;
    const bool ok = chain_convert(&r->chain, to, as_inverse);
    now_in(r, to, SPACE_OF_STEP);
    return ok;
}

static bool convert_to_named(resolver *r, const char *name)
{
    const color_space to = color_space_named(name, SPACE_OF_STEP, NULL);
    return convert(r, &to, false);
}

/* ---- Conversions and corrections ---- */

/* The space that a --convert says the values are in, or one that is not set. */
static const color_space *claimed_by(const step_settings *conversion)
{
    return conversion->invert ? &conversion->to : &conversion->from;
}

static void obey_claim(resolver *r, const step_settings *conversion)
{
    const color_space *current = &r->chain.current, *claimed = claimed_by(conversion);
    if (contradicts(r, claimed))
        say(r, SEVERITY_WARNING, "it is %s by %s, but is taken as %s, as --convert %s says",
            LABEL(current), current->stated_by ? current->stated_by : "the steps before",
            LABEL(claimed), conversion->text);
    adopt(r, claimed);
}

static bool add_conversion(resolver *r, const step_settings *step)
{
    const color_space *current = &r->chain.current;
    if (color_space_is_set(claimed_by(step)))
        obey_claim(r, step);
    else if (has_unknown_curve(r))
        return fail(r->chain.error,
                    "its camera recorded %s, whose formula is not public; use the maker's LUT in "
                    "place of --convert %s, or name the nearest space with --in-space",
                    r->input->unknown_curve, step->text);
    else if (current->origin == SPACE_ASSUMED && r->as_recorded)
        say(r, SEVERITY_WARNING,
            "%s, so --convert %s takes it as %s; if that is wrong, name it with --in-space",
            current->fit == ICC_UNUSABLE ? "its colour profile is unusable"
                                         : "nothing states its colour space",
            step->text, LABEL(current));
    else if (current->stated_by)
        say(r, SEVERITY_NOTE, "it is %s by %s", LABEL(current), current->stated_by);
    return r->as_asked = convert(r, step->invert ? &step->from : &step->to, step->invert);
}

static lg_status build_correction(lg_look *look, const step_settings *step,
                                  const lg_color_space *in, lg_error *error)
{
    const float amount = (float)step->amount, strength = (float)step->strength;
    switch (step->kind) {
    case STEP_EXPOSURE:
        return lg_look_add_exposure(look, in, amount, strength, error);
    case STEP_TEMPERATURE:
        return lg_look_add_white_balance(look, in, amount, 0, strength, error);
    case STEP_TINT:
        return lg_look_add_white_balance(look, in, 0, amount, strength, error);
    case STEP_CONTRAST:
        return lg_look_add_contrast(look, in, amount, strength, error);
    default:
        return lg_look_add_saturation(look, amount, strength, error);
    }
}

static void note_loss_of_inverse(void *opaque, const char *message)
{
    say(opaque, SEVERITY_WARNING, "%s", message);
}

static bool add_correction(resolver *r, const step_settings *step)
{
    lg_error *error = r->chain.error;
    const lg_read_options warnings = {sizeof warnings, note_loss_of_inverse, .opaque = r};
    lg_look *forward, *inverse = NULL;
    bool ok = lg_look_create(&forward, error) == LG_OK &&
              build_correction(forward, step, &r->chain.current.formula, error) == LG_OK &&
              (!step->invert || lg_look_invert(forward, &warnings, &inverse, error) == LG_OK);
    const lg_look *steps = inverse ? inverse : forward;
    if (step->kind == STEP_SATURATION) {
        ok = ok && chain_add(&r->chain, steps);
    } else {
        use_curve(r);
        ok = ok && chain_add_for_formula(&r->chain, steps);
    }
    r->may_exceed = true;
    lg_look_destroy(forward);
    lg_look_destroy(inverse);
    return ok;
}

/* ---- LUTs and models ---- */

/* Whether it takes a camera's space or ends in another, and so cannot be wrapped in conversions. */
static bool is_transform(const step_content *c)
{
    return color_space_is_scene(&c->takes) ||
           (color_space_is_set(&c->gives) && !color_spaces_count_as_one(&c->takes, &c->gives));
}

/* Applies --lut-space. If that is a camera's space, it is that of the first file alone. */
static step_content with_lut_space(const resolver *r, step_content c)
{
    const color_space *given = &r->look->lut_space;
    const bool is_file = c.source == CONTENT_FILE, transforms = is_transform(&c);
    const bool applies = color_space_is_scene(given) ? is_file && !r->seen_lut_file
                         : color_space_is_hdr(given)
                             ? is_file
                             : color_space_is_set(given) &&
                                   (is_file || (c.source == CONTENT_BUILTIN && !transforms));
    if (applies || r->look->takes_stored_values) {
        c.takes = *given;
        c.gives = transforms ? c.gives : (color_space){0};
    }
    return c;
}

/* A LUT in a scene space is usually a rendering for a display. */
static void guess_output_of(resolver *r, int index)
{
    color_space guess = color_space_named("bt709", SPACE_ASSUMED, NULL);
    bool stated = false;
    for (int i = index + 1; i < r->look->count && !is_transform(&r->contents[i]); i++) {
        const step_settings *later = r->look->steps[i].settings;
        if (later->kind != STEP_CONVERT)
            continue;
        stated = color_space_is_set(claimed_by(later));
        guess = stated ? *claimed_by(later) : guess;
        break;
    }
    if (!stated && !r->look->settings->out_color)
        say(r, SEVERITY_NOTE, "%s gets %s, and is taken to end in bt709",
            r->look->steps[index].settings->text, LABEL(&r->chain.current));
    now_in(r, &guess, stated ? SPACE_KNOWN : SPACE_ASSUMED);
    r->unknown_lut = r->only_tag = !stated;
}

static bool add_transform(resolver *r, int index, const step_content *c)
{
    const color_space *current = &r->chain.current;
    if (color_space_is_set(&c->takes) && contradicts(r, &c->takes)) {
        const bool only_converts = c->source == CONTENT_BUILTIN;
        return fail(r->chain.error,
                    "%s takes %s, but it would get %s (by %s); use --convert auto:%s %s, or "
                    "correct the input's space with --in-space",
                    r->look->steps[index].settings->text, LABEL(&c->takes), LABEL(current),
                    current->stated_by ? current->stated_by : "the steps before",
                    LABEL(only_converts ? &c->gives : &c->takes),
                    only_converts ? "in its place" : "before it");
    }
    if (!chain_add(&r->chain, c->look))
        return false;
    if (color_space_is_set(&c->takes))
        adopt(r, &c->takes);
    use_curve(r);
    r->converted = r->as_asked = true;
    r->may_exceed = r->unknown_lut = r->only_tag = false;
    if (color_space_is_set(&c->gives))
        now_in(r, &c->gives, SPACE_OF_STEP);
    else
        guess_output_of(r, index);
    return true;
}

static bool add_in_display_space(resolver *r, int index, const step_content *c)
{
    const color_space *current = &r->chain.current;
    if (r->unknown_lut && color_space_is_hdr(current)) /* which may no longer be true */
        return chain_add(&r->chain, c->look);
    if (color_space_is_scene(current)) {
        const color_space shown = color_space_is_hdr(&c->takes)
                                      ? c->takes
                                      : color_space_named("bt709", SPACE_OF_STEP, NULL);
        say(r, SEVERITY_NOTE, "it is %s, and is converted to %s for %s", LABEL(current),
            LABEL(&shown), r->look->steps[index].settings->text);
        if (!convert(r, &shown, false))
            return false;
    }
    if (has_unknown_curve(r))
        say(r, SEVERITY_WARNING,
            "its camera recorded %s, whose formula is not public; put the maker's LUT before %s",
            r->input->unknown_curve, r->look->steps[index].settings->text);
    if (current->fit == ICC_UNUSABLE && color_space_is_set(&r->look->lut_space))
        return fail(r->chain.error,
                    "its colour profile is unusable, so --lut-space cannot convert it");
    r->as_recorded = false;
    r->only_tag = r->unknown_lut;
    if (!color_spaces_count_as_one(current, &c->takes)) {
        r->result->graded_in = c->takes;
        return chain_add_within(&r->chain, c->look, &c->takes);
    }
    return c->source == CONTENT_BUILTIN && r->may_exceed
               ? chain_add_within(&r->chain, c->look, current)
               : chain_add(&r->chain, c->look);
}

static bool add_on_stored_values(resolver *r, int index, const step_content *c)
{
    const color_space *current = &r->chain.current;
    const look_settings *settings = r->look->settings;
    if (!chain_add(&r->chain, c->look))
        return false;
    r->as_recorded = false;
    r->only_tag = true;
    if (c->source != CONTENT_FILE)
        return true;
    if (color_space_is_hdr(current) && !r->unknown_lut && !settings->lut_space &&
        !settings->out_color)
        say(r, SEVERITY_WARNING,
            "%s gets its %s values as they are stored; add --lut-space srgb if that is a look for "
            "SDR, or --out-color bt709 if it converts to SDR",
            r->look->steps[index].settings->text, LABEL(current));
    r->unknown_lut = true;
    if (color_space_is_scene(current))
        guess_output_of(r, index);
    return true;
}

static bool add_content(resolver *r, int index)
{
    const color_space *current = &r->chain.current;
    step_content c = r->contents[index];
    if (c.source == CONTENT_CDL) {
        r->may_exceed = true;
        return chain_add(&r->chain, c.look);
    }
    if (c.source == CONTENT_IDENTITY) {
        r->only_tag = true;
        if (r->may_exceed) /* its table would clamp them */
            chain_record(&r->chain, "no identity", current);
        return r->may_exceed || chain_add(&r->chain, c.look);
    }
    c = with_lut_space(r, c);
    r->seen_lut_file |= c.source == CONTENT_FILE;
    if (is_transform(&c))
        return add_transform(r, index, &c);
    /* A photo that is still in its own profile: photo editors take LUTs to be for sRGB. */
    if (!color_space_is_set(&c.takes) && !r->look->takes_stored_values &&
        (r->input->kind == MEDIUM_PHOTO || r->look->is_for_photo) && !r->input->is_plate &&
        current->formula.kind == LG_COLOR_SDR && current->stated_by)
        c.takes = color_space_named("srgb", SPACE_ASSUMED, NULL);
    /* So that a clip in any space gets what its BT.709 copy would. */
    if (r->input->kind == MEDIUM_CLIP && color_space_is_plain_sdr(&c.takes))
        c.takes = color_space_named("bt709", SPACE_ASSUMED, NULL);
    return color_space_is_set(&c.takes) ? add_in_display_space(r, index, &c)
                                        : add_on_stored_values(r, index, &c);
}

static bool add_step(resolver *r, int index)
{
    const step_settings *step = r->look->steps[index].settings;
    return r->contents[index].look      ? add_content(r, index)
           : step->kind == STEP_CONVERT ? add_conversion(r, step)
                                        : add_correction(r, step);
}

/* ---- The two ends ---- */

/* Corrections that come before the first step to name a space are in that space too. */
static void heed_first_claim(resolver *r)
{
    for (int i = 0; i < r->look->count; i++) {
        const step_settings *step = r->look->steps[i].settings;
        if (step->kind == STEP_CONVERT) {
            if (color_space_is_set(claimed_by(step)))
                obey_claim(r, step);
            return;
        }
        if (r->contents[i].look && r->contents[i].source != CONTENT_CDL) {
            const step_content c = with_lut_space(r, r->contents[i]);
            const bool names_input = is_transform(&c) || r->input->kind == MEDIUM_VALUES;
            if (names_input && color_space_is_set(&c.takes) && c.takes.fit != ICC_IRREGULAR &&
                !contradicts(r, &c.takes))
                adopt(r, &c.takes);
            return;
        }
    }
}

static bool begin(resolver *r)
{
    const look_input *in = r->input;
    resolved_look *result = r->result;
    color_space *current = &r->chain.current;
    *current = color_space_is_set(&in->space)
                   ? in->space
                   : color_space_named(plain_space_of(in->kind), SPACE_ASSUMED, NULL);
    buffer_add(&result->profile, current->icc);
    current->icc = span_of(&result->profile);

    const space_rule *rule = space_rule_for(&r->look->settings->in_spaces, in->path, in->name);
    if (rule) {
        adopt(r, &rule->space);
        current->origin = SPACE_KNOWN;
        current->stated_by = "--in-space";
        chain_record(&r->chain, "in-space", current);
    }
    heed_first_claim(r);
    result->input = *current;
    return !result->profile.failed || fail(r->chain.error, "out of memory");
}

static bool apply_out_color(resolver *r)
{
    static const char *const names[] = {
        [OUT_COLOR_BT709] = "bt709", [OUT_COLOR_HLG] = "hlg", [OUT_COLOR_PQ] = "pq"};
    if (!r->look->settings->out_color)
        return true;
    const color_space wanted =
        color_space_named(names[r->look->settings->out_color], SPACE_OF_STEP, NULL);
    const color_space *current = &r->chain.current;
    const bool known = !r->only_tag && (current->origin != SPACE_ASSUMED || !r->as_recorded);
    if (known && !color_spaces_count_as_one(current, &wanted))
        return convert(r, &wanted, false);
    if (!chain_finish(&r->chain))
        return false;
    if (r->input->kind == MEDIUM_CLIP || !color_spaces_count_as_one(current, &wanted))
        now_in(r, &wanted, SPACE_OF_STEP);
    return true;
}

/* The light stays the same, with no rendering either way. */
static bool make_linear(resolver *r)
{
    const look_input *in = r->input;
    color_space linear = r->chain.current;
    const bool is_as_stored = in->is_plate && in->is_float && !r->converted,
               is_unknown = r->unknown_lut && (in->is_plate || in->kind == MEDIUM_CLIP);
    if (color_space_is_linear(&linear) || is_as_stored || is_unknown || r->as_asked ||
        r->look->settings->out_color)
        return true;
    say(r, SEVERITY_NOTE, "the output holds linear light, so it is converted to that from %s",
        LABEL(&linear));
    linear = (color_space){linear.formula, .origin = SPACE_OF_STEP};
    linear.formula.transfer = LG_TRANSFER_LINEAR;
    return convert(r, &linear, false);
}

static bool fit_to_output(resolver *r)
{
    if (r->input->output == OUTPUT_LINEAR)
        return make_linear(r);
    const look_input *in = r->input;
    color_space current = r->chain.current;
    const bool hdr = color_space_is_hdr(&current), scene = color_space_is_scene(&current),
               banded = in->needs_curve && color_space_is_linear(&current);
    const look_settings *settings = r->look->settings;
    const output_spaces output =
        settings->is_for_any_screen && !settings->out_color ? OUTPUT_SRGB : in->output;
    if (output == OUTPUT_SRGB && in->becomes_photo)
        return convert_to_named(r, "srgb");
    const bool fits = output == OUTPUT_ANY_SPACE || color_space_is_plain_sdr(&current) ||
                      (output == OUTPUT_ANY_SDR && !hdr) || (output == OUTPUT_PLAIN_SDR && scene);
    if (fits && !banded)
        return true;
    const char *plain = plain_space_of(in->kind);
    if (!fits && output != OUTPUT_SRGB)
        say(r, SEVERITY_NOTE, "the output cannot say that it is %s, so it is converted to %s",
            LABEL(&current), plain);
    else if (scene && in->is_plate && output != OUTPUT_SRGB)
        say(r, SEVERITY_NOTE, "the output cannot hold %s, so it is converted to %s",
            LABEL(&current), plain);
    if (!fits || hdr || scene)
        return convert_to_named(r, plain);
    current.formula.transfer =
        in->kind == MEDIUM_CLIP && in->is_plate ? LG_TRANSFER_BT1886 : LG_TRANSFER_SRGB;
    return convert(r, &current, false);
}

static void describe_output(resolver *r)
{
    resolved_look *result = r->result;
    const color_space *current = &r->chain.current;
    result->output = *current;
    /* A photo that ends where it began keeps its own profile. */
    if (r->input->kind == MEDIUM_PHOTO && color_spaces_equal(current, &r->input->space)) {
        result->output = r->input->space;
        result->output.icc = span_of(&result->profile);
        result->retagged = false;
    }
    /* The recipe has --out-color already, and a clip that says the same as before is the same. */
    const bool tags_differ =
        r->input->kind == MEDIUM_PHOTO ||
        (!r->look->settings->out_color && (r->input->space.origin == SPACE_ASSUMED ||
                                           !color_spaces_equal(current, &r->input->space)));
    if (result->retagged && tags_differ)
        chain_record(&r->chain, "tagged", current);
    if (color_space_info(current).full_range && (r->converted || result->expects_full_range))
        result->output_range = LG_RANGE_FULL;
    else if (r->converted)
        result->output_range = LG_RANGE_LIMITED;
}

static bool choose_contents(resolver *r)
{
    for (int i = 0; i < r->look->count; i++) {
        const step_chooser *chooser = r->look->steps[i].chooser;
        if (!chooser)
            r->contents[i] = r->look->steps[i].content;
        else if (!chooser->choose(chooser, r->input->path, r->input->reel, &r->contents[i],
                                  &r->chain.additions, r->chain.error))
            return false;
    }
    return true;
}

bool look_resolve(const loaded_look *l, const look_input *input, resolved_look *resolved,
                  lg_error *error)
{
    *resolved = (resolved_look){.settings = l->settings};
    resolver r = {l,
                  input,
                  resolved,
                  .chain.error = error,
                  .as_recorded = true,
                  .may_exceed = input->is_float};
    bool ok = choose_contents(&r) && begin(&r);
    for (int i = 0; ok && i < l->count; i++)
        ok = add_step(&r, i);
    ok = ok && apply_out_color(&r) && fit_to_output(&r) && chain_finish(&r.chain);
    if (ok)
        describe_output(&r);

    lg_look_destroy(r.chain.pending);
    resolved->steps = r.chain.steps;
    resolved->additions = r.chain.additions;
    resolved->hash = l->digest.chain;
    hash_bytes(&resolved->hash, &resolved->additions, sizeof resolved->additions);
    for (int i = 0; i < l->count; i++) {
        hash_text(&resolved->hash, l->steps[i].settings->text);
        if (l->steps[i].chooser)
            lg_look_destroy(r.contents[i].look);
    }
    return ok;
}

void resolved_look_free(resolved_look *resolved)
{
    lg_look_destroy(resolved->steps);
    buffer_free(&resolved->profile);
    *resolved = (resolved_look){0};
}

void resolved_look_report(const resolved_look *resolved, const char *name, const reporter *to)
{
    for (int i = 0; i < resolved->message_count; i++)
        report(to, resolved->messages[i].level, "%s%s%s", name ? name : "", name ? ": " : "",
               resolved->messages[i].text);
}
