/* GStreamer's raw video in the library's terms. */
#ifndef GSTREAMER_FORMATS_H
#define GSTREAMER_FORMATS_H

#include <gst/video/video.h>

#include <lutgrade/lutgrade.h>

/* New caps of every format that the library takes as it is. */
GstCaps *supported_caps(void);

/* For a frame within those caps. */
lg_format format_of(const GstVideoInfo *info, gboolean interlaced);
lg_image image_of(const GstVideoFrame *frame);

#endif
