/* Carries tags, chapters, timecode and side data from the source to the output. */
#ifndef APP_VIDEO_MUX_METADATA_H
#define APP_VIDEO_MUX_METADATA_H

#include "video/clip/output_plan.h"

/* These return an AVERROR. */
int metadata_copy_to_file(const output_plan *plan, AVFormatContext *out);
int metadata_copy_to_track(const output_plan *plan, const track *t);

/* Whether QuickTime must store the tags as free-form keys, because some have no standard atom. */
bool metadata_needs_keys(const output_plan *plan);

/* Call once every track has its action. */
void metadata_warn_of_losses(const output_plan *plan);

#endif
