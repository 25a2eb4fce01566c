/* Runs whose output is a sequence. In the batch, the one input is a sequence or a clip, and
 * `folder` names the pattern. Each frame is reported as a folder's file is. False means that the
 * run could not start or finish. */
#ifndef APP_BATCH_FRAMES_H
#define APP_BATCH_FRAMES_H

#include "batch/batch.h"

bool grade_sequence_to_frames(const batch *b, const photo_format *format, run *r, lg_error *error);
bool grade_clip_to_frames(const batch *b, const photo_format *format, int first_number, run *r,
                          lg_error *error);

#endif
