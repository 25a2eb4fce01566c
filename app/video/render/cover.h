#ifndef APP_VIDEO_RENDER_COVER_H
#define APP_VIDEO_RENDER_COVER_H

#include "video/clip/output_plan.h"

/* A cover with the clip's shape is taken for one of its frames, and so must not stay ungraded. */
bool cover_shows_clip(const clip_info *clip, const AVStream *cover);

/* The cover through the job's look, in its own codec. NULL if that cannot be done. */
AVPacket *grade_cover(const output_plan *plan, const AVStream *cover);

#endif
