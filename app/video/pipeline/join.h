/* Writes a clip whose picture is in parts. All its other tracks come from the source, and through
 * the mux stage, as they do in one pass. */
#ifndef APP_VIDEO_PIPELINE_JOIN_H
#define APP_VIDEO_PIPELINE_JOIN_H

#include "video/parts/part_store.h"
#include "video/pipeline/transcoder.h"

/* Whether each part begins where the one before it ends. */
bool parts_meet(const part_store *store);

/* In place of transcoder_run. A part that proves damaged is removed. */
bool join_parts(transcoder *t, const part_store *store, const char *path);

#endif
