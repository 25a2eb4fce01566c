#include "learn/examples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "learn/clips.h"
#include "learn/readers.h"
#include "learn/spaces.h"
#include "media/identify.h"
#include "media/one_picture.h"
#include "photo/picture_file.h"

enum {
    FIT_FRAMES = 24,
    TRAIN_FRAMES = 240,
    TRAIN_SIDE = 192
};

typedef struct example_result {
    char *name;          /* of the picture or the frame, for messages */
    const char *file;    /* that it is from */
    lg_example *example; /* NULL if it is left out */
    char *reason;        /* for that */
    color_space spaces[2];
} example_result;

typedef struct loader {
    training_set *set;
    const pair_list *list;
    space_rules in_spaces[2]; /* for the originals and for the edits, as is the next */
    bool for_display[2];
    int side, count;
    example_result *results;
} loader;

/* A fit wants about three million samples, however many examples share them. */
static int choose_side(const loader *l, int count)
{
    return l->set->settings->for_model ? TRAIN_SIDE : (int)fmin(fmax(sqrt(3e6 / count), 64), 768);
}

static void make_example(example_result *a, const loader *l, example_side sides[2],
                         const char *edit_name)
{
    const training_set *s = l->set;
    lg_error why;
    bool ok = true;
    for (int i = 0; ok && i < 2 && sides[i].picture; i++) {
        ok = prepare_side(s->run, &l->in_spaces[i], i ? NULL : s->settings->applied_first,
                          l->for_display[i], &sides[i], &why);
        a->spaces[i] = sides[i].space;
    }
    const picture *before = sides[0].picture, *after = sides[1].picture;
    const lg_example_source source = {sizeof source,
                                      &before->format,
                                      after ? &after->format : NULL,
                                      &before->image,
                                      after ? &after->image : NULL,
                                      l->side,
                                      &a->spaces[0].formula};
    ok = ok && lg_example_create(&source, &a->example, &why) == LG_OK;
    if (!ok)
        a->reason = g_strdup_printf("%s%s%s: %s", a->name, after ? " and " : "",
                                    after ? edit_name : "", why.message);
    picture_free(&sides[0].converted);
    picture_free(&sides[1].converted);
}

/* ---- Photos ---- */

/* The library finds how an edit was turned, so orientation tags can be ignored. */
static void read_pair(void *context, int index)
{
    const loader *l = context;
    const file_pair *pair = &l->list->pairs[index];
    const int least_side = pair->after ? MAX(l->side, ALIGNMENT_SIDE) : l->side;
    example_result *a = &l->results[index];
    *a = (example_result){g_strdup(pair->before), .file = pair->before};
    picture before, after = {0};
    lg_error why;
    if (picture_read(&before, pair->before, least_side, &why) &&
        (!pair->after || picture_read(&after, pair->after, least_side, &why))) {
        example_side sides[2] = {{&before, .input = photo_look_input(&before, pair->before)}};
        if (pair->after)
            sides[1] = (example_side){&after, .input = photo_look_input(&after, pair->after)};
        make_example(a, l, sides, pair->after);
    } else {
        a->reason = g_strdup(why.message);
    }
    picture_free(&before);
    picture_free(&after);
}

static bool spaces_differ(const loader *l, int side)
{
    const color_space *first = NULL;
    for (const example_result *a = l->results; a < l->results + l->count; a++) {
        if (a->example && first && !color_spaces_equal(first, &a->spaces[side]))
            return true;
        first = a->example ? &a->spaces[side] : first;
    }
    return false;
}

static void clear_result(example_result *a)
{
    g_free(a->name);
    g_free(a->reason);
}

/* A look has one space at each end, so a side that turns out to have several is read again. */
static void load_photos(loader *l)
{
    const training_settings *settings = l->set->settings;
    const char *const folders[2] = {settings->before, settings->after};
    run *r = l->set->run;
    read_side_by_side(r, read_pair, l, l->count = l->list->count);
    bool again = false;
    for (int side = 0; side < 2 && folders[side]; side++) {
        if (!spaces_differ(l, side))
            continue;
        again = l->for_display[side] = true;
        report_note(r->reporter, "%s has several colour spaces, so it is taken as sRGB shows it",
                    folders[side]);
    }
    if (!again)
        return;
    for (example_result *a = l->results; a < l->results + l->count; a++) {
        lg_example_destroy(a->example);
        clear_result(a);
    }
    read_side_by_side(r, read_pair, l, l->count);
}

/* ---- Clips ---- */

typedef struct frame_request {
    loader *loader;
    const clip_pair *clips;
    double time, until; /* in the slower clip */
    const video_frame *slower_frame;
    lg_error error;
} frame_request;

static void read_frames(frame_request *m, int side, double start, frame_visitor *visit)
{
    const training_set *s = m->loader->set;
    conversion_look conversion;
    video_read_frames(s->run, s->settings->video,
                      conversion_look_init(&conversion, &m->loader->in_spaces[side], NULL),
                      m->clips->clips[side].path, start, visit, m, &m->error);
}

static bool pair_with_partner(void *context, const video_frame *partner)
{
    frame_request *m = context;
    const clip_pair *c = m->clips;
    const bool edit_is_slower = partner && c->slower;
    const video_frame *before = edit_is_slower ? partner : m->slower_frame;
    const video_frame *after = edit_is_slower ? m->slower_frame : partner;
    if (partner && clips_partner_has_ended(c, m->slower_frame->from, partner->until))
        return false;
    const char *path = c->clips[0].path;
    example_result *a = &m->loader->results[m->loader->count++];
    *a = (example_result){g_strdup_printf("%s at %.2f s", path, before->from), .file = path};
    example_side sides[2] = {{&before->picture, .input = before->input}};
    if (after)
        sides[1] = (example_side){&after->picture, .input = after->input};
    make_example(a, m->loader, sides, c->clips[1].path);
    return false;
}

/* The frame is only lent, so its partner is read before this returns. */
static bool find_partner(void *context, const video_frame *frame)
{
    frame_request *m = context;
    const int other = !m->clips->slower;
    m->until = frame->until;
    m->slower_frame = frame;
    if (m->clips->clips[other].path)
        read_frames(m, other, clips_partner_start(m->clips, frame->from), pair_with_partner);
    else
        pair_with_partner(m, NULL);
    return false;
}

/* Stops where either clip ends. */
static bool load_frames(loader *l, int count, lg_error *error)
{
    run *r = l->set->run;
    clip_pair clips;
    if (!clips_match(&clips, l->list->pairs, r, l->set->settings->video, error))
        return false;
    const progress bar = progress_start("frames");
    frame_request m = {l, .clips = &clips};
    set_error(&m.error, "%s: it has no frames", clips.clips[0].path);
    for (int i = 0; i < count && l->count == i; i++) {
        read_frames(&m, clips.slower, m.time, find_partner);
        report_progress(r->reporter, &bar, i + 1, (i + 1.0) / count);
        m.time += clips.length > 0 ? clips.length / count : 1;
        m.time = fmax(m.time, m.until); /* or a short clip would give a frame twice */
    }
    report_progress_end(r->reporter);
    return l->count || fail(error, "%s", m.error.message);
}

/* ---- The set ---- */

static bool drop_outliers(const loader *l, lg_error *error)
{
    lg_example **examples = g_new(lg_example *, l->count);
    int *outliers = g_new(int, l->count), count = 0;
    for (int i = 0; i < l->count; i++)
        if (l->results[i].example)
            examples[count++] = l->results[i].example;
    const bool ok = !count || lg_examples_find_outliers(examples, count, outliers, error) == LG_OK;
    for (int i = 0, next = 0; ok && i < l->count; i++) {
        example_result *a = &l->results[i];
        if (a->example && outliers[next++]) {
            lg_example_destroy(a->example);
            a->example = NULL;
            a->reason = g_strdup_printf("%s: its edit has another look than the rest", a->name);
        }
    }
    g_free(examples);
    g_free(outliers);
    return ok;
}

/* By now the examples of a side share a space. It is as sure as the surest of them. */
static lg_look_notes find_notes(const loader *l, medium kind)
{
    const training_settings *settings = l->set->settings;
    color_space spaces[2] = {0};
    for (const example_result *a = l->results; a < l->results + l->count; a++)
        for (int i = 0; a->example && i < 2; i++)
            if (a->spaces[i].origin >= spaces[i].origin)
                spaces[i] = a->spaces[i];
    if (!settings->after && settings->base)
        spaces[1] = settings->base->gives;
    return notes_of_spaces(&spaces[0], &spaces[1], kind);
}

static void add_example(training_set *s, const example_result *a)
{
    if (a->example) {
        s->examples[s->count++] = a->example;
        cJSON_AddItemToArray(s->names, json_text(a->name));
        return;
    }
    report_warning(s->run->reporter, "left out %s", a->reason);
    cJSON *entry = json_append_object(s->left_out);
    json_add_text(entry, "input", a->file);
    json_add_text(entry, "reason", a->reason);
}

static bool is_clip(const char *path)
{
    return is_regular_file(path) && identify_file(path).kind == KIND_CLIP;
}

static void choose_spaces(loader *l)
{
    const training_settings *s = l->set->settings;
    /* A rule with no glob is taken to mean the originals, since an edit is usually for a display.
     */
    l->in_spaces[0] = *s->in_spaces;
    for (const space_rule *rule = s->in_spaces->rules;
         rule < s->in_spaces->rules + s->in_spaces->count; rule++)
        if (*rule->glob)
            l->in_spaces[1].rules[l->in_spaces[1].count++] = *rule;
    /* Faults are made in SDR, unless the look that follows them needs something else. */
    const bool makes_faults_in_sdr =
        !s->after && (!s->base || s->base->takes.formula.kind == LG_COLOR_SDR);
    l->for_display[0] = l->for_display[1] = s->applied_first || makes_faults_in_sdr;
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
    loader l = {s, .list = list};
    const int most = !clips ? list->count : s->settings->for_model ? TRAIN_FRAMES : FIT_FRAMES;
    s->examples = calloc(most, sizeof(lg_example *));
    if (!s->examples)
        return fail(error, "out of memory");
    l.side = choose_side(&l, most);
    choose_spaces(&l);
    l.results = g_new(example_result, most);
    if (!clips)
        load_photos(&l);
    const bool ok =
        (!clips || load_frames(&l, most, error)) && (!first->after || drop_outliers(&l, error));
    s->notes = find_notes(&l, clips ? MEDIUM_CLIP : MEDIUM_PHOTO);
    for (example_result *a = l.results; a < l.results + l.count; a++) {
        add_example(s, a);
        clear_result(a);
    }
    g_free(l.results);
    return ok && (s->count || fail(error, "nothing is left to learn from"));
}

bool load_examples(training_set *s, lg_error *error)
{
    const training_settings *settings = s->settings;
    pair_list list;
    /* A Hald image could have the name of a picture that is read. */
    const bool ok =
        pairs_find(&list, settings->before, settings->after, s->unpaired, s->run, error) &&
        destination_check(settings->output, file_list_paths(&list.found[0]), error) &&
        destination_check(settings->output, file_list_paths(&list.found[1]), error) &&
        load(s, &list, error);
    pairs_free(&list);
    return ok;
}
