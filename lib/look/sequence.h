/* Any list of stages as one step. A sequence holds a reference to each table that it reads. */
#ifndef LG_LOOK_SEQUENCE_H
#define LG_LOOK_SEQUENCE_H

#include "look/look.h"

/* Zero-initialise it. A SAVE and a MIX in it may surround only stages that refine its result.
 * Those are left out when the step is below full strength, because such pairs do not nest. */
typedef struct lg_sequence {
    lg_stage_list list;
} lg_sequence;

/* A matrix, a formula, SAVE or MIX. */
lg_status lg_sequence_add_formula(lg_sequence *sequence, lg_stage stage, lg_error *error);

/* A stage of another list, with no model. */
lg_status lg_sequence_add_stage(lg_sequence *sequence, const lg_stage_list *list, int stage,
                                lg_error *error);

/* A stage for each of the LUT's tables. `lookup_3d` does not apply to curves. */
lg_status lg_sequence_add_lut(lg_sequence *sequence, const lg_lut *lut, lg_lookup lookup_3d,
                              lg_error *error);

/* `rgb` is a triple for each of the 65,536 bit patterns of a half float. */
lg_status lg_sequence_add_half_table(lg_sequence *sequence, const float *rgb, lg_error *error);

/* Leaves it empty. */
void lg_sequence_free(lg_sequence *sequence);

/* Moves the sequence, which has at least one stage, into a step, even if that fails. */
lg_status lg_look_add_sequence(lg_look *look, lg_sequence *sequence, float strength,
                               lg_error *error);
lg_status lg_step_set_sequence(lg_step *step, lg_sequence *sequence, lg_error *error);

/* Appends the stages of a step with no model, at full strength, and with no SAVE or MIX. A 3D table
 * is tetrahedral unless the step says otherwise. */
lg_status lg_sequence_add_step(lg_sequence *sequence, const lg_step *step, lg_error *error);

#endif
