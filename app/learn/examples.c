/* Reads a study's examples: pictures side by side, or frames from all along a clip. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/progress.h"
#include "cli/report.h"
#include "folder/kind.h"
#include "learn/clips.h"
#include "learn/study.h"
#include "system/output.h"
#include "video/video.h"

enum {
    MOST_READERS = 4, /* each holds two whole pictures */
    FIT_FRAMES = 24,
    TRAIN_FRAMES = 240,
    TRAIN_SIDE = 192
};

typedef struct attempt {
    lg_example *example;
    lg_error error;
} attempt;

typedef struct loading {
    study *study;
    const pair_list *list;
    int side, first;
    attempt attempts[MOST_READERS];
} loading;

/* A fit wants about three million samples, however many examples share them. */
static int choose_side(const options *o, int count)
{
    return o->command == COMMAND_TRAIN ? TRAIN_SIDE : (int)fmin(fmax(sqrt(3e6 / count), 64), 768);
}

static bool make_example(attempt *a, const picture *before, const picture *after, int side,
                         const file_pair *names)
{
    const lg_example_source source = {sizeof source,
                                      &before->format,
                                      after ? &after->format : NULL,
                                      &before->image,
                                      after ? &after->image : NULL,
                                      side};
    lg_error why;
    return lg_example_create(&source, &a->example, &why) == LG_OK ||
           fail(&a->error, "%s%s%s: %s", names->before, after ? " and " : "",
                after ? names->after : "", why.message);
}

static void keep(study *s, const attempt *a, const char *name)
{
    if (a->example) {
        s->examples[s->count++] = a->example;
        return;
    }
    report_warning("left out %s", a->error.message);
    cJSON *entry = json_append_object(s->left_out);
    json_add_text(entry, "input", name);
    json_add_text(entry, "reason", a->error.message);
}

/* The library finds how an edit was turned, so orientation tags can be ignored. */
static void read_pair(void *context, int i)
{
    loading *l = context;
    const file_pair *pair = &l->list->pairs[l->first + i];
    attempt *a = &l->attempts[i];
    picture before, after;
    a->example = NULL;
    if (!picture_read(&before, pair->before, l->side, &a->error))
        return;
    if (!pair->after) {
        make_example(a, &before, NULL, l->side, pair);
    } else if (picture_read(&after, pair->after, l->side, &a->error)) {
        make_example(a, &before, &after, l->side, pair);
        picture_free(&after);
    }
    picture_free(&before);
}

static void load_pictures(study *s, const pair_list *list)
{
    loading l = {s, list, .side = choose_side(s->options, list->count)};
    progress bar = progress_start("pictures");
    for (; l.first < list->count; l.first += MOST_READERS) {
        const int count = (int)fmin(list->count - l.first, MOST_READERS);
        crew_run(s->crew, read_pair, &l, count);
        for (int i = 0; i < count; i++)
            keep(s, &l.attempts[i], list->pairs[l.first + i].before);
        progress_update(&bar, l.first + count, (double)(l.first + count) / list->count);
    }
    progress_finish();
}

typedef struct moment {
    const options *options;
    const clip_pair *clips;
    int side;
    double time, until; /* in the leading clip */
    const video_frame *leading;
    bool found;
    attempt attempt;
} moment;

static bool meet_partner(void *context, const video_frame *partner)
{
    moment *m = context;
    const clip_pair *c = m->clips;
    const bool edit_leads = partner && c->leader;
    const video_frame *before = edit_leads ? partner : m->leading;
    const video_frame *after = edit_leads ? m->leading : partner;
    if (partner && clips_have_parted(c, m->leading->from, partner->until))
        return false;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s at %.2f s", c->clips[0].path, before->from);
    m->found = true;
    make_example(&m->attempt, &before->picture, after ? &after->picture : NULL, m->side,
                 &(file_pair){name, c->clips[1].path});
    return false;
}

/* The frame is only lent, so its partner is read while it is in hand. */
static bool meet_frame(void *context, const video_frame *frame)
{
    moment *m = context;
    const char *other = m->clips->clips[!m->clips->leader].path;
    m->until = frame->until;
    m->leading = frame;
    if (other)
        video_read_frames(m->options, other, clips_partner_start(m->clips, frame->from),
                          meet_partner, m, &m->attempt.error);
    else
        meet_partner(m, NULL);
    return false;
}

/* Stops where either clip ends. */
static bool load_frames(study *s, const file_pair *names, int count, lg_error *error)
{
    clip_pair clips;
    if (!clips_match(&clips, names, s->options, error))
        return false;
    progress bar = progress_start("frames");
    moment m = {s->options, &clips, .side = choose_side(s->options, count)};
    for (int i = 0; i < count; i++) {
        m.found = false;
        m.attempt.example = NULL;
        set_error(&m.attempt.error, "%s: it has no frames", names->before);
        video_read_frames(s->options, clips.clips[clips.leader].path, m.time, meet_frame, &m,
                          &m.attempt.error);
        if (!m.found)
            break;
        keep(s, &m.attempt, names->before);
        progress_update(&bar, i + 1, (i + 1.0) / count);
        m.time += clips.length > 0 ? clips.length / count : 1;
        m.time = fmax(m.time, m.until); /* or a short clip would give a frame twice */
    }
    progress_finish();
    return m.found || m.time > 0 || fail(error, "%s", m.attempt.error.message);
}

static bool is_clip(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
           identify_file(path).kind == KIND_CLIP;
}

static bool load(study *s, const pair_list *list, lg_error *error)
{
    const file_pair *first = list->pairs;
    const bool clips = !list->found[0].count && is_clip(first->before);
    if (first->after && !list->found[0].count && clips != is_clip(first->after))
        return fail(error, "%s is a clip and %s is not; give two pictures, clips or folders",
                    clips ? first->before : first->after, clips ? first->after : first->before);
    if (list->count > LG_MAX_EXAMPLES)
        return fail(error, "%s has %d pictures; the limit is %d", s->options->inputs[0],
                    list->count, LG_MAX_EXAMPLES);
    const int frames = s->options->command == COMMAND_TRAIN ? TRAIN_FRAMES : FIT_FRAMES;
    s->examples = calloc(clips ? frames : list->count, sizeof(lg_example *));
    if (!s->examples)
        return fail(error, "out of memory");
    if (!clips)
        load_pictures(s, list);
    else if (!load_frames(s, first, frames, error))
        return false;
    return s->count || fail(error, "nothing is left to learn from");
}

bool study_load(study *s, lg_error *error)
{
    const options *o = s->options;
    pair_list list;
    const bool ok = pairs_find(&list, o->inputs[0], o->input_count > 1 ? o->inputs[1] : NULL,
                               s->unpaired, error) &&
                    output_check(o, list.found[0].paths, list.found[0].count, error) &&
                    output_check(o, list.found[1].paths, list.found[1].count, error) &&
                    load(s, &list, error);
    pairs_free(&list);
    return ok;
}
