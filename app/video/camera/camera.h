/* What a camera says of a clip. Log pictures are tagged as BT.709, or not at all, so each maker
 * names the curve in a place of its own. */
#ifndef APP_VIDEO_CAMERA_CAMERA_H
#define APP_VIDEO_CAMERA_CAMERA_H

#include "color/space.h"
#include "video/libav/libav.h"

/* The tag in which lutgrade names an output's space where the standard tags cannot, or where a
 * camera's metadata would contradict them. */
#define COLOR_SPACE_TAG "lutgrade_color_space"

typedef struct camera_info {
    char name[80];             /* empty if the file does not say */
    color_space space;         /* set if it is known to be log, or another scene space */
    const char *unknown_curve; /* static; set if it is log, but there is no formula for it */
} camera_info;

/* The parts of a file that may say. Each is empty where it does not apply. */
typedef struct camera_evidence {
    const AVDictionary *tags, *video_tags;
    span movie_header; /* see quicktime/box.h */
    int video_track;   /* its ID there */
    span mxf_header;
    span timed_metadata; /* the first sample of each data track, one after another */
    span dji_metadata;   /* that of a djmd track */
    span sidecar;        /* Sony's XML file */
} camera_evidence;

camera_info camera_identify(const camera_evidence *evidence);

/* Gathers the evidence from the file at `path`, which is open as `format`. */
camera_info camera_read(const char *path, const AVFormatContext *format, const AVStream *video,
                        span movie_header);

/* Whether a tag names the curve of the recording, and so is false once that has been converted. */
bool camera_tag_names_curve(const char *key);

#endif
