/* Grades one clip, in one pass or in parts. */
#include "video/libav/log.h"
#include "video/pipeline/segments.h"
#include "video/pipeline/transcoder.h"
#include "video/video.h"

/* `path` is NULL for stdout. */
static bool transcode(job *j, const video_settings *settings, const container *c, const char *path,
                      detours *way)
{
    transcoder t;
    const bool ok = transcoder_open(&t, j, settings, c, way) && transcoder_run(&t, path);
    transcoder_close(&t);
    return ok;
}

bool video_grade(job *j, const video_settings *settings)
{
    log_capture(j->run->reporter);
    const container *c = container_for_output(j);
    if (!c)
        return false;
    if (settings->segment > 0)
        return grade_in_segments(j, settings, c);
    detours way = {0}, tried = way;
    if (is_stream(j->output.name))
        return transcode(j, settings, c, NULL, &way) && job_check_input(j);

    temp_output out;
    if (!job_open_output(j, &out))
        return false;
    while (!transcode(j, settings, c, out.path, &way) && take_detour(j, &tried, &way))
        tried = way;
    return finish_clip(j, settings, &out);
}
