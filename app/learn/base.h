/* The look that a model starts as, and refines. */
#ifndef APP_LEARN_BASE_H
#define APP_LEARN_BASE_H

#include "look/resolve.h"

/* Each is set only if it is stated. */
typedef struct base_spaces {
    color_space takes, gives;
} base_spaces;

/* Refuses a look that differs from input to input. */
bool base_check_steps(const loaded_look *base, lg_error *error);

/* Of `base`, or of the one in `start` if that is not NULL. False if there is none. */
bool base_find_spaces(base_spaces *spaces, const loaded_look *base, const lg_model *start);

/* Refuses pictures that cannot be in the space that the base takes. `name` is theirs. */
bool base_check_input(const base_spaces *base, const color_space *input, const char *name,
                      lg_error *error);

/* Fits the base to values in the space `from`, as a grade would. If `to` is set, and the base says
 * where it ends, it is converted from there. Free the result even after a failure. */
bool base_resolve(resolved_look *resolved, const loaded_look *base, medium kind,
                  const color_space *from, const color_space *to, lg_error *error);

#endif
