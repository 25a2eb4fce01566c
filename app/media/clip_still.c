#include "media/clip_still.h"

#include "photo/from_clip.h"

static bool write_frame(void *context, const frame_view *frame, double fraction)
{
    (void)fraction;
    frame_grader *g = context;
    struct still *graded = frame_grader_grade(g, frame);
    const bool ok = graded && graded_frame_write(g, graded, g->clip);
    graded_frame_free(graded);
    return ok;
}

bool grade_clip_still(job *j, double time, const video_settings *video, const photo_settings *photo,
                      const photo_format *format)
{
    frame_grader g = {j, photo, .format = format};
    j->range = (time_range){.start = time};
    const bool ok = video_extract(j, video, EXTRACT_STILL, write_frame, &g);
    frame_grader_close(&g);
    return ok;
}
