/* Turns steps into tables, for what cannot be inverted or written as it is. */
#ifndef LG_RESAMPLE_RESAMPLE_H
#define LG_RESAMPLE_RESAMPLE_H

#include "look/sequence.h"

/* Grades `count` triples in place, on the CPU. The look has no model. */
lg_status lg_look_evaluate(const lg_look *look, const lg_plan_options *options, float *rgb,
                           size_t count, lg_error *error);

/* Appends the simplest stages that do what `look` does:
 *  - a matrix, if it is only matrices;
 *  - a half-domain table, if it treats each channel alone;
 *  - or else uneven curves, which take each of their inputs to a node of the 3D table that follows.
 * The last is exact only for a look that is one 3D table, at any strength. */
lg_status lg_sequence_add_resampled(lg_sequence *sequence, const lg_look *look, lg_error *error);

/* The same for `count` stages of a list. */
lg_status lg_sequence_add_resampled_stages(lg_sequence *sequence, const lg_stage_list *list,
                                           int first, int count, lg_error *error);

/* Whether one channel of its result depends on another of its input, beyond rounding. */
bool lg_stage_mixes_channels(const lg_stage *stage);

/* A look of some of another's steps. It borrows them, and is not to be destroyed. */
lg_look lg_look_view(const lg_look *look, int first, int count);

#endif
