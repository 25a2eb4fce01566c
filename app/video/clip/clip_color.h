/* The one place that decides a clip's colour space, from all that its file says. */
#ifndef APP_VIDEO_CLIP_CLIP_COLOR_H
#define APP_VIDEO_CLIP_CLIP_COLOR_H

#include "video/clip/clip_info.h"

/* Needs the clip's header, boxes, camera and first frame. The result may borrow from them. */
color_space clip_color_space(const clip_info *clip);

/* All that the resolver needs of the clip, but its names and its output. */
look_input clip_look_input(const clip_info *clip);

/* Whether the codec is always tagged as limited range. Recorders store a camera's codes in it
 * regardless. */
bool codec_hides_range(enum AVCodecID id);

/* Whether `look` needs the clip's codes read as full range, whatever their tag. */
bool clip_is_read_as_full(const clip_info *clip, const video_settings *settings,
                          const resolved_look *look);

#endif
