/* Builds a chain of steps while keeping track of the colour space that the values are in. This is
 * the resolver's mechanism; resolve.c has the policy. */
#ifndef APP_LOOK_CHAIN_H
#define APP_LOOK_CHAIN_H

#include "look/look.h"

/* Starts with only `current` and `error` set. */
typedef struct step_chain {
    color_space current;
    lg_error *error;
    lg_look *steps;
    /* Neighbouring steps that expect the same space share one trip there and back. */
    lg_look *pending;
    color_space pending_space;
    uint64_t additions; /* see resolved_look */
} step_chain;

/* Records something that depends on the input in `additions`. */
void chain_record(step_chain *c, const char *what, const color_space *space);

/* Steps that take the values as they are. */
bool chain_add(step_chain *c, const lg_look *steps);

/* Steps that were built for current.formula. */
bool chain_add_for_formula(step_chain *c, const lg_look *steps);

/* Steps that expect the display space `expected`, which must not be given scene light. The values
 * are converted there and back, and nothing is lost on the way. */
bool chain_add_within(step_chain *c, const lg_look *steps, const color_space *expected);

/* Makes `to` the current space. `as_inverse` undoes the conversion from `to` instead. */
bool chain_convert(step_chain *c, const color_space *to, bool as_inverse);

/* Completes c->steps, which is then the caller's to destroy, even after a failure. */
bool chain_finish(step_chain *c);

#endif
