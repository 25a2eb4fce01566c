/* All that is known of a clip once its first frame is decoded. It shares nothing with the demuxer
 * and never changes afterwards, so every stage may read it from any thread. */
#ifndef APP_VIDEO_CLIP_CLIP_INFO_H
#define APP_VIDEO_CLIP_CLIP_INFO_H

#include "render/picture.h"
#include "video/camera/camera.h"
#include "video/feed.h"
#include "video/frame/color.h"

#define MOST_TRACKS 500

typedef struct clip_info {
    AVFormatContext *header; /* a copy of the file's tracks, tags and chapters */
    const AVStream *video;   /* the track to grade */
    buffer movie_header;     /* of MP4 and QuickTime; see quicktime/box.h */
    camera_info camera;
    const frame_feed *feed; /* NULL for a file of video */
    bool is_y4m;
    bool is_lossless;         /* H.264 or HEVC */
    uint8_t first_packet[64]; /* how that track's first packet begins, padded with zeros */

    AVFrame *first; /* the first frame's format, size, time and side data, without its pixels */
    video_color color;
    bool has_container_tags; /* some colour tags are in the container alone */
    bool has_transparent_palette;
    enum AVFieldOrder fields; /* AV_FIELD_PROGRESSIVE, AV_FIELD_TT or AV_FIELD_BB */
    AVRational aspect;        /* of a pixel; 0 if unknown */
    AVRational rate;          /* the nominal frames a second */

    /* On the file's clock, in AV_TIME_BASE units. */
    int64_t zero, length; /* the time that players show as 0:00, and how long it runs, or 0 */
    int64_t start, end;   /* the job's range; INT64_MIN and INT64_MAX where it is open */
    int64_t origin;       /* becomes time 0 in the output */
} clip_info;

/* Fills in `header` and `video` from the first `track_count` tracks. False if memory runs out. */
bool clip_copy_header(clip_info *clip, const AVFormatContext *from, int track_count, int video);
void clip_info_free(clip_info *clip);

/* Seconds from `time` on the file's clock to the end of the range. 0 if unknown. */
double clip_seconds_after(const clip_info *clip, int64_t time);

/* When the first frame is shown in the output, and the time from then to the end, or 0 if unknown.
 * Both are in seconds. */
double clip_lead_in(const clip_info *clip);
double clip_seconds(const clip_info *clip);

/* From the video track, or else from the first frame. Empty if neither has it. */
span clip_side_data(const clip_info *clip, enum AVPacketSideDataType type);

/* Whether it describes its mastering display or its light levels. */
bool clip_has_hdr_metadata(const clip_info *clip);

/* The content of a box in the video's QuickTime description, such as "clap". */
span clip_picture_box(const clip_info *clip, const char *type);

/* What players cut off, in pixels. */
typedef struct borders {
    int left, top, right, bottom;
} borders;
borders clip_crop(const clip_info *clip);

/* How far players turn the picture, in degrees clockwise. */
double clip_rotation(const clip_info *clip);
turning clip_turning(const clip_info *clip);

/* The name of its tape or card, or NULL. */
const char *clip_reel(const clip_info *clip);

/* These count at `rate`. How many frames come before the range. */
int64_t clip_frames_skipped(const clip_info *clip, AVRational rate);

/* The timecode of the first frame in the range, or "" if the clip has none. */
typedef struct timecode_text {
    char text[32];
} timecode_text;
timecode_text clip_timecode(const clip_info *clip, AVRational rate);

/* That of a frame so many later. A clip that has none begins at 00:00:00:00. */
timecode_text clip_timecode_after(const clip_info *clip, AVRational rate, int64_t frames);

#endif
