/* Whether a clip is worth the GPU, and moving its decoder and renderer there. */
#ifndef APP_VIDEO_PIPELINE_DEVICE_H
#define APP_VIDEO_PIPELINE_DEVICE_H

#include "video/decode/source.h"
#include "video/encode/encoder.h"
#include "video/render/frame_renderer.h"

/* Opens `r` and `f` on the device that suits the planned clip, and settles the source's decoder.
 * Fails the job. Close both even then. */
bool open_on_best_device(source *s, const encoder *e, renderer *r, frame_renderer *f);

/* What --device asks for, or the clip's size suggests. `e` is NULL until an encoder is chosen. */
bool is_worth_a_gpu(const source *s, const encoder *e);

#endif
