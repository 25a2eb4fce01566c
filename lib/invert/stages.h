#ifndef LG_INVERT_STAGES_H
#define LG_INVERT_STAGES_H

#include "look/sequence.h"

/* Appends what undoes the stages of `list`, which has no model, SAVE or MIX. */
lg_status lg_sequence_add_inverse(lg_sequence *sequence, const lg_stage_list *list,
                                  lg_error *error);

#endif
