#include "learn/clips.h"

#include <math.h>

#define RATE_SLACK 5e-4  /* tells 23.976 from 24 */
#define LENGTH_SLACK 0.1 /* seconds, for a sound track that runs on */

static bool note_timing(void *context, const video_frame *frame)
{
    clip_timing *clip = context;
    *clip = (clip_timing){clip->path, frame->from, frame->length, frame->rate,
                          frame->input.space.origin};
    return false;
}

static bool time_clip(clip_timing *clip, run *r, const video_settings *video, lg_error *error)
{
    return video_read_frames(r, video, NULL, clip->path, 0, note_timing, clip, error) &&
           (clip->rate > 0 || fail(error, "%s: it has no frames", clip->path));
}

bool clips_match(clip_pair *pair, const file_pair *names, run *r, const video_settings *video,
                 lg_error *error)
{
    *pair = (clip_pair){.clips = {{.path = names->before}, {.path = names->after}}};
    clip_timing *a = &pair->clips[0], *b = &pair->clips[1];
    if (!time_clip(a, r, video, error) || (b->path && !time_clip(b, r, video, error)))
        return false;
    const bool both_known = a->length > 0 && b->length > 0;
    pair->length = both_known ? fmin(a->length, b->length) : fmax(a->length, b->length);
    if (b->path && fabs(a->rate / b->rate - 1) > RATE_SLACK) {
        pair->slower = b->rate < a->rate;
        report_warning(r->reporter,
                       "%s has %.5g frames a second and %s has %.5g; frames are paired by time, so "
                       "what moves may not line up; export the edit at the same rate",
                       a->path, a->rate, b->path, b->rate);
    }
    if (both_known && fabs(a->length - b->length) > LENGTH_SLACK + 1 / fmin(a->rate, b->rate))
        report_warning(r->reporter,
                       "%s lasts %.2f s and %s %.2f s; the first %.2f s are paired, which is right "
                       "only if they begin on the same frame and play at the same speed",
                       a->path, a->length, b->path, b->length, pair->length);
    return true;
}

double clips_partner_start(const clip_pair *pair, double time)
{
    const clip_timing *slower = &pair->clips[pair->slower], *other = &pair->clips[!pair->slower];
    return fmax(time - slower->first + other->first - 0.5 / other->rate, 0);
}

bool clips_partner_has_ended(const clip_pair *pair, double time, double until)
{
    const clip_timing *slower = &pair->clips[pair->slower], *other = &pair->clips[!pair->slower];
    return until - other->first < time - slower->first + 0.25 / other->rate;
}
