/* Tags, chapters, timecode and side data, from the source to the output. */
#ifndef APP_VIDEO_METADATA_H
#define APP_VIDEO_METADATA_H

#include "video/delivery.h"

/* These return an AVERROR. */
int metadata_copy_to_file(const delivery *d, AVFormatContext *out);
int metadata_copy_to_track(const delivery *d, const track *t);

/* Whether QuickTime must store the tags as free-form keys, because some have no atom of their own.
 */
bool metadata_needs_keys(const delivery *d);

/* The timecode of the first graded frame, or "" if the source has none. */
typedef struct timecode_text {
    char text[32];
} timecode_text;
timecode_text metadata_timecode(const source *s);

/* How far players turn the picture, in degrees clockwise. */
double metadata_rotation(const source *s);

/* Call once every track's fate is known. */
void metadata_warn_of_losses(const delivery *d);

#endif
