/* One attempt at a clip: its plan and its stages. */
#ifndef APP_VIDEO_PIPELINE_TRANSCODER_H
#define APP_VIDEO_PIPELINE_TRANSCODER_H

#include "video/pipeline/pipeline.h"

/* Ways round the failures that may show only late in a clip, which then starts again. */
typedef struct detours {
    bool in_software;                   /* NVDEC gave up */
    bool changes_codec, converts_sound; /* the source's did not read back from this container */
    bool replaces_part;                 /* one was damaged */
} detours;

typedef struct transcoder {
    job *job;
    detours *way; /* after a failure, it gains any that may help */
    clip_info clip;
    output_plan plan;
    source source;
    renderer renderer;
    frame_renderer frame_renderer;
    encoder encoder;
    muxer muxer;
    further_track *further;
} transcoder;

/* Opens the source, and plans the output. Close it even after a failure. */
bool transcoder_open(transcoder *t, job *j, const video_settings *settings, const container *c,
                     detours *way);
void transcoder_close(transcoder *t);

/* Grades the whole clip into `path`, which is NULL for stdout, and reads it back. */
bool transcoder_run(transcoder *t, const char *path);

/* For a file that was written some other way, and that begins with the picture `first`. */
bool transcoder_read_back(transcoder *t, const char *path, const thumbnail *first);

/* Whether a failed job has a way that it has not tried. If so, it is ready to start again. */
bool take_detour(job *j, const detours *tried, const detours *way);

/* Gives the output its date and its name, or removes it if the job has failed. */
bool finish_clip(job *j, const video_settings *settings, temp_output *out);

#endif
