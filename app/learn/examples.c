#include "learn/examples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "learn/clips.h"
#include "learn/spaces.h"
#include "media/identify.h"
#include "media/one_picture.h"
#include "photo/picture_file.h"

enum {
    MOST_READERS = 4, /* each holds two whole pictures */
    FIT_FRAMES = 24,
    TRAIN_FRAMES = 240,
    TRAIN_SIDE = 192
};

typedef struct example_result {
    lg_example *example;
    lg_look_notes notes;
    lg_error error;
} example_result;

typedef struct picture_batch {
    const training_set *set;
    const pair_list *list;
    int side, first;
    example_result results[MOST_READERS];
} picture_batch;

/* A fit wants about three million samples, however many examples share them. */
static int choose_side(const training_set *s, int count)
{
    return s->settings->for_model ? TRAIN_SIDE : (int)fmin(fmax(sqrt(3e6 / count), 64), 768);
}

static void make_example(example_result *a, const training_set *s, example_side sides[2], int side,
                         const file_pair *names)
{
    const look_settings settings = {.in_spaces = *s->settings->in_spaces};
    lg_error why;
    bool ok =
        bring_into_one_space(s->run, &(loaded_look){.settings = &settings}, sides, &a->notes, &why);
    const picture *before = sides[0].picture, *after = sides[1].picture;
    const lg_example_source source = {sizeof source,
                                      &before->format,
                                      after ? &after->format : NULL,
                                      &before->image,
                                      after ? &after->image : NULL,
                                      side};
    ok = ok && lg_example_create(&source, &a->example, &why) == LG_OK;
    if (!ok)
        set_error(&a->error, "%s%s%s: %s", names->before, after ? " and " : "",
                  after ? names->after : "", why.message);
    picture_free(&sides[0].converted);
    picture_free(&sides[1].converted);
}

static void add_example(training_set *s, const example_result *a, const char *name)
{
    if (a->example) {
        const bool agrees = strcmp(a->notes.input_space, s->notes.input_space) == 0 &&
                            strcmp(a->notes.output_space, s->notes.output_space) == 0;
        s->notes = !s->count || agrees ? a->notes : (lg_look_notes){.struct_size = sizeof s->notes};
        s->examples[s->count++] = a->example;
        return;
    }
    report_warning(s->run->reporter, "left out %s", a->error.message);
    cJSON *entry = json_append_object(s->left_out);
    json_add_text(entry, "input", name);
    json_add_text(entry, "reason", a->error.message);
}

/* The library finds how an edit was turned, so orientation tags can be ignored. */
static void read_pair(void *context, int i)
{
    picture_batch *l = context;
    const file_pair *pair = &l->list->pairs[l->first + i];
    example_result *a = &l->results[i];
    picture before, after;
    a->example = NULL;
    if (!picture_read(&before, pair->before, l->side, &a->error))
        return;
    example_side sides[2] = {{&before, .input = photo_look_input(&before, pair->before)}};
    if (!pair->after) {
        make_example(a, l->set, sides, l->side, pair);
    } else if (picture_read(&after, pair->after, l->side, &a->error)) {
        sides[1] = (example_side){&after, .input = photo_look_input(&after, pair->after)};
        make_example(a, l->set, sides, l->side, pair);
        picture_free(&after);
    }
    picture_free(&before);
}

static void load_pictures(training_set *s, const pair_list *list)
{
    picture_batch l = {s, list, .side = choose_side(s, list->count)};
    const progress bar = progress_start("pictures");
    for (; l.first < list->count; l.first += MOST_READERS) {
        const int count = (int)fmin(list->count - l.first, MOST_READERS);
        run_parallel(s->run, read_pair, &l, count);
        for (int i = 0; i < count; i++)
            add_example(s, &l.results[i], list->pairs[l.first + i].before);
        report_progress(s->run->reporter, &bar, l.first + count,
                        (double)(l.first + count) / list->count);
    }
    report_progress_end(s->run->reporter);
}

typedef struct frame_request {
    const training_set *set;
    const clip_pair *clips;
    int side;
    double time, until; /* in the slower clip */
    const video_frame *slower_frame;
    bool found;
    example_result result;
} frame_request;

static bool pair_with_partner(void *context, const video_frame *partner)
{
    frame_request *m = context;
    const clip_pair *c = m->clips;
    const bool edit_is_slower = partner && c->slower;
    const video_frame *before = edit_is_slower ? partner : m->slower_frame;
    const video_frame *after = edit_is_slower ? m->slower_frame : partner;
    if (partner && clips_partner_has_ended(c, m->slower_frame->from, partner->until))
        return false;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s at %.2f s", c->clips[0].path, before->from);
    m->found = true;
    example_side sides[2] = {{&before->picture, .input = before->input}};
    if (after)
        sides[1] = (example_side){&after->picture, .input = after->input};
    make_example(&m->result, m->set, sides, m->side, &(file_pair){name, c->clips[1].path});
    return false;
}

/* The frame is only lent, so its partner is read before this returns. */
static bool find_partner(void *context, const video_frame *frame)
{
    frame_request *m = context;
    const char *other = m->clips->clips[!m->clips->slower].path;
    m->until = frame->until;
    m->slower_frame = frame;
    if (other)
        video_read_frames(m->set->run, m->set->settings->video, NULL, other,
                          clips_partner_start(m->clips, frame->from), pair_with_partner, m,
                          &m->result.error);
    else
        pair_with_partner(m, NULL);
    return false;
}

/* Stops where either clip ends. */
static bool load_frames(training_set *s, const file_pair *names, int count, lg_error *error)
{
    clip_pair clips;
    if (!clips_match(&clips, names, s->run, s->settings->video, error))
        return false;
    const progress bar = progress_start("frames");
    frame_request m = {s, &clips, .side = choose_side(s, count)};
    for (int i = 0; i < count; i++) {
        m.found = false;
        m.result.example = NULL;
        set_error(&m.result.error, "%s: it has no frames", names->before);
        video_read_frames(s->run, s->settings->video, NULL, clips.clips[clips.slower].path, m.time,
                          find_partner, &m, &m.result.error);
        if (!m.found)
            break;
        add_example(s, &m.result, names->before);
        report_progress(s->run->reporter, &bar, i + 1, (i + 1.0) / count);
        m.time += clips.length > 0 ? clips.length / count : 1;
        m.time = fmax(m.time, m.until); /* or a short clip would give a frame twice */
    }
    report_progress_end(s->run->reporter);
    return m.found || m.time > 0 || fail(error, "%s", m.result.error.message);
}

static bool is_clip(const char *path)
{
    return is_regular_file(path) && identify_file(path).kind == KIND_CLIP;
}

static bool load(training_set *s, const pair_list *list, lg_error *error)
{
    const file_pair *first = list->pairs;
    const bool clips = !list->found[0].count && is_clip(first->before);
    if (first->after && !list->found[0].count && clips != is_clip(first->after))
        return fail(error, "%s is a clip and %s is not; give two pictures, clips or folders",
                    clips ? first->before : first->after, clips ? first->after : first->before);
    if (list->count > LG_MAX_EXAMPLES)
        return fail(error, "%s has %d pictures; the limit is %d", s->settings->before, list->count,
                    LG_MAX_EXAMPLES);
    const int frames = s->settings->for_model ? TRAIN_FRAMES : FIT_FRAMES;
    s->examples = calloc(clips ? frames : list->count, sizeof(lg_example *));
    if (!s->examples)
        return fail(error, "out of memory");
    if (!clips)
        load_pictures(s, list);
    else if (!load_frames(s, first, frames, error))
        return false;
    return s->count || fail(error, "nothing is left to learn from");
}

bool load_examples(training_set *s, lg_error *error)
{
    const training_settings *settings = s->settings;
    pair_list list;
    /* A Hald image could have the name of a picture that is read. */
    const bool ok = pairs_find(&list, settings->before, settings->after, s->unpaired,
                               s->run->reporter, error) &&
                    destination_check(settings->output, file_list_paths(&list.found[0]), error) &&
                    destination_check(settings->output, file_list_paths(&list.found[1]), error) &&
                    load(s, &list, error);
    pairs_free(&list);
    return ok;
}
