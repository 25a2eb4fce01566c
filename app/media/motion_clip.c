#include "media/motion_clip.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

#include "video/video.h"

typedef struct clip_job {
    job job; /* first, so that before_commit can get back here */
    buffer *clip;
} clip_job;

/* Takes the finished file into memory, so that it never gets a name. */
static bool take_result(job *j, const char *path)
{
    lg_error error;
    if (!load_file(path, SIZE_MAX, ((clip_job *)j)->clip, &error))
        job_set_error(j, "%s: %s", job_input_name(j), error.message);
    return false;
}

static bool grade_file(job *photo, const char *input, unsigned strip, buffer *clip)
{
    /* A clip uses every core, and memory that the photos' budget does not count. */
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    char output[2 * PATH_MAX];
    snprintf(output, sizeof output, "%.*s.lutgrade-motion.%s",
             (int)folder_length(photo->output.name), photo->output.name,
             span_starts(span_from(span_of(clip), 8), LITERAL("qt  ")) ? "mov" : "mp4");
    clip_job c = {.clip = clip};
    job_init_part(&c.job, photo, input, output);
    c.job.before_commit = take_result;
    video_settings settings = VIDEO_SETTINGS_DEFAULT;
    settings.strip = strip;
    pthread_mutex_lock(&one_at_a_time);
    video_grade(&c.job, &settings);
    pthread_mutex_unlock(&one_at_a_time);

    for (const cJSON *w = c.job.warnings ? c.job.warnings->child : NULL; w; w = w->next)
        job_warn(photo, "in its motion clip: %s", w->valuestring);
    const bool ok = !c.job.failed || c.job.is_sound_only;
    if (!ok) {
        span reason = span_of_text(c.job.error.message);
        const bool is_named = span_take(&reason, span_of_text(input));
        job_set_error(photo, "%s: its motion clip%s%s; a PNG or a TIFF would leave the clip out",
                      photo->input, is_named ? "" : ": ", (const char *)reason.data);
    }
    job_destroy(&c.job);
    return ok;
}

bool grade_motion_clip(job *photo, unsigned strip, buffer *clip)
{
    const int file = memfd_create("motion clip", MFD_CLOEXEC);
    if (file < 0)
        return job_fail(photo, "%s: cannot open its motion clip: %s", photo->input,
                        strerror(errno));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const bool ok = save_bytes(file, span_of(clip), &(lg_error){0})
                        ? grade_file(photo, path, strip, clip)
                        : job_fail_memory(photo);
    close(file);
    return ok;
}
