#include "look/chain.h"

#include "base/hash.h"
#include "color/icc.h"

void chain_record(step_chain *c, const char *what, const color_space *space)
{
    const lg_color_space *f = &space->formula;
    hash_text(&c->additions, what);
    hash_numbers(&c->additions, f->kind, f->transfer, f->peak_nits);
    hash_bytes(&c->additions, f->curve, sizeof f->curve);
    hash_bytes(&c->additions, f->primaries, sizeof f->primaries);
    hash_bytes(&c->additions, f->white, sizeof f->white);
    if (space->fit == ICC_IRREGULAR)
        hash_bytes(&c->additions, space->icc.data, space->icc.size);
}

/* Between an irregular profile and its formula. Any other space needs nothing. */
static bool cross_profile(lg_look **to, const color_space *s, bool to_formula, lg_error *error)
{
    lg_look *conversion = NULL;
    const bool ok = s->fit != ICC_IRREGULAR || (icc_conversion(s, to_formula, &conversion, error) &&
                                                append_steps(to, conversion, error));
    lg_look_destroy(conversion);
    return ok;
}

static bool append_for_formula(step_chain *c, const lg_look *steps)
{
    return cross_profile(&c->steps, &c->current, true, c->error) &&
           append_steps(&c->steps, steps, c->error) &&
           cross_profile(&c->steps, &c->current, false, c->error);
}

static bool make_conversion(const color_space *from, const color_space *to, lg_look **look,
                            lg_error *error)
{
    return lg_look_create(look, error) == LG_OK &&
           lg_look_add_conversion(*look, &from->formula, &to->formula, error) == LG_OK;
}

/* An HDR space holds every colour of any display space, so a conversion and its inverse will do. */
static bool wrap_in_hdr(const step_chain *c, lg_look **wrapped)
{
    lg_look *back = NULL;
    const bool ok = make_conversion(&c->current, &c->pending_space, wrapped, c->error) &&
                    lg_look_invert(*wrapped, NULL, &back, c->error) == LG_OK &&
                    append_steps(wrapped, c->pending, c->error) &&
                    append_steps(wrapped, back, c->error);
    lg_look_destroy(back);
    return ok;
}

static bool flush_pending(step_chain *c)
{
    if (!c->pending)
        return true;
    chain_record(c, "within", &c->pending_space);
    chain_record(c, "from", &c->current);
    lg_look *wrapped = NULL;
    const bool ok = (color_space_is_hdr(&c->pending_space)
                         ? wrap_in_hdr(c, &wrapped)
                         : lg_look_within(c->pending, &c->pending_space.formula,
                                          &c->current.formula, &wrapped, c->error) == LG_OK) &&
                    append_for_formula(c, wrapped);
    lg_look_destroy(wrapped);
    lg_look_destroy(c->pending);
    c->pending = NULL;
    return ok;
}

bool chain_add(step_chain *c, const lg_look *steps)
{
    return flush_pending(c) && append_steps(&c->steps, steps, c->error);
}

bool chain_add_for_formula(step_chain *c, const lg_look *steps)
{
    chain_record(c, "in", &c->current);
    return flush_pending(c) && append_for_formula(c, steps);
}

bool chain_add_within(step_chain *c, const lg_look *steps, const color_space *expected)
{
    if (!color_spaces_equal(&c->pending_space, expected) && !flush_pending(c))
        return false;
    c->pending_space = *expected;
    return cross_profile(&c->pending, expected, false, c->error) &&
           append_steps(&c->pending, steps, c->error) &&
           cross_profile(&c->pending, expected, true, c->error);
}

bool chain_convert(step_chain *c, const color_space *to, bool as_inverse)
{
    lg_look *conversion = NULL, *inverse = NULL;
    const bool ok =
        flush_pending(c) && cross_profile(&c->steps, &c->current, true, c->error) &&
        make_conversion(as_inverse ? to : &c->current, as_inverse ? &c->current : to, &conversion,
                        c->error) &&
        (!as_inverse || lg_look_invert(conversion, NULL, &inverse, c->error) == LG_OK) &&
        append_steps(&c->steps, as_inverse ? inverse : conversion, c->error);
    lg_look_destroy(conversion);
    lg_look_destroy(inverse);
    chain_record(c, "convert", &c->current);
    chain_record(c, "to", to);
    c->current = (color_space){to->formula, .origin = SPACE_OF_STEP};
    return ok;
}

bool chain_finish(step_chain *c)
{
    return flush_pending(c) && (c->steps || lg_look_create(&c->steps, c->error) == LG_OK);
}
