#include "learn/examples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "learn/candidates.h"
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

typedef struct loader {
    training_set *set;
    const pair_list *list;
    space_rules with_globs; /* those of --in-space that have one */
    bool for_display[2];    /* of the originals and of the edits */
    int side;
    candidate_list read;
} loader;

/* A fit wants about three million samples, however many examples share them. */
static int choose_side(const loader *l, int count)
{
    return l->set->settings->for_model ? TRAIN_SIDE : (int)fmin(fmax(sqrt(3e6 / count), 64), 768);
}

/* An edit is usually for a display. So an --in-space with no glob describes it only if it states no
 * space and has its original's format. */
static const space_rules *rules_for_edit(const loader *l, const char *original, const char *edit,
                                         space_origin origin)
{
    const bool may_be_alike =
        origin == SPACE_ASSUMED && strcasecmp(extension_of(original), extension_of(edit)) == 0;
    return may_be_alike ? l->set->settings->in_spaces : &l->with_globs;
}

static bool prepare_sides(candidate *a, const loader *l, example_side sides[2], lg_error *error)
{
    const training_set *s = l->set;
    bool ok = prepare_side(s->run, s->settings->in_spaces, s->settings->applied_first,
                           l->for_display[0], &sides[0], error);
    if (ok && sides[1].picture) {
        const look_input *edit = &sides[1].input;
        const space_rules *rules = rules_for_edit(l, a->file, edit->path, edit->space.origin);
        const space_rule *rule = space_rule_for(rules, edit->path, edit->name);
        a->edit_is_guessed = rule && !*rule->glob;
        ok = prepare_side(s->run, rules, NULL, l->for_display[1], &sides[1], error);
    }
    a->spaces[0] = sides[0].space;
    a->spaces[1] = sides[1].space;
    return ok;
}

static void make_example(candidate *a, const loader *l, example_side sides[2],
                         const char *edit_name)
{
    lg_error why;
    bool ok = prepare_sides(a, l, sides, &why);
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
    candidate *a = &l->read.items[index];
    *a = (candidate){g_strdup(pair->before), .file = pair->before};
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

/* A look has one space at each end, so photos that turn out to have several must be read again, for
 * a display. So must linear light whose edits are SDR, since a table would clip it at 1. Leaves out
 * the strays of a side that need not be. */
static bool turn_to_display(loader *l)
{
    const bool originals_differ = !candidates_share_space(&l->read, 0),
               differ = originals_differ || !candidates_share_space(&l->read, 1);
    const color_space before = candidates_space(&l->read, 0), after = candidates_space(&l->read, 1);
    const bool needs_rendering =
        color_space_is_linear(&before) && (differ || color_space_is_plain_sdr(&after));
    if (differ)
        report_note(l->set->run->reporter,
                    "%s has several colour spaces, so its pictures are converted to SDR",
                    originals_differ ? l->set->settings->before : l->set->settings->after);
    l->for_display[0] |= originals_differ || needs_rendering;
    l->for_display[1] |= differ || needs_rendering;
    return differ || needs_rendering;
}

/* A side that is read for a display has one space, so each turns at most once. */
static void load_photos(loader *l)
{
    l->read.count = l->list->count;
    read_side_by_side(l->set->run, read_pair, l, l->read.count);
    while (turn_to_display(l)) {
        candidates_clear(&l->read);
        read_side_by_side(l->set->run, read_pair, l, l->read.count);
    }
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
    const clip_timing *clips = m->clips->clips;
    const space_rules *rules =
        side ? rules_for_edit(m->loader, clips[0].path, clips[1].path, clips[1].origin)
             : s->settings->in_spaces;
    conversion_look conversion;
    video_read_frames(s->run, s->settings->video, conversion_look_init(&conversion, rules, NULL),
                      clips[side].path, start, visit, m, &m->error);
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
    candidate *a = &m->loader->read.items[m->loader->read.count++];
    *a = (candidate){g_strdup_printf("%s at %.2f s", path, before->from), .file = path};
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
    for (int i = 0; i < count && l->read.count == i; i++) {
        read_frames(&m, clips.slower, m.time, find_partner);
        report_progress(r->reporter, &bar, i + 1, (i + 1.0) / count);
        m.time += clips.length > 0 ? clips.length / count : 1;
        m.time = fmax(m.time, m.until); /* or a short clip would give a frame twice */
    }
    report_progress_end(r->reporter);
    return l->read.count || fail(error, "%s", m.error.message);
}

/* ---- The set ---- */

/* Without edits, a model converts as its base does. */
static void take_base_spaces(lg_look_notes *notes, const base_spaces *base)
{
    color_space_note(&base->takes, notes->input_space);
    if (color_space_is_set(&base->gives))
        color_space_note(&base->gives, notes->output_space);
}

static bool state_spaces(const loader *l, lg_error *error)
{
    training_set *s = l->set;
    const base_spaces *base = s->settings->base;
    const bool follows_base = base && !s->settings->after;
    const color_space before = candidates_space(&l->read, 0), after = candidates_space(&l->read, 1);
    s->input = before;
    s->notes.struct_size = sizeof s->notes;
    if (!color_space_is_set(&before)) /* all were left out */
        return true;
    if (follows_base && color_space_is_set(&base->takes) && !l->for_display[0]) {
        take_base_spaces(&s->notes, base);
        return base_check_input(base, &before, s->settings->before, error);
    }
    s->notes = notes_of_spaces(&before, follows_base ? &base->gives : &after, s->kind);
    if (color_space_is_linear(&before) || color_space_is_linear(&after))
        report_warning(s->run->reporter,
                       "linear light above 1 is clipped; to keep it, learn from copies made with "
                       "--convert auto:acescct");
    if (candidates_guess_an_edit(&l->read))
        report_warning(
            s->run->reporter,
            "nothing states the colour space of %s, so --in-space is taken to describe it "
            "too; if that is wrong, name its own with --in-space GLOB=NAME",
            s->settings->after);
    return true;
}

static void add_example(training_set *s, candidate *a)
{
    if (a->example) {
        s->examples[s->count++] = g_steal_pointer(&a->example);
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
    for (const space_rule *rule = s->in_spaces->rules;
         rule < s->in_spaces->rules + s->in_spaces->count; rule++)
        if (*rule->glob)
            l->with_globs.rules[l->with_globs.count++] = *rule;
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
    s->kind = clips ? MEDIUM_CLIP : MEDIUM_PHOTO;
    loader l = {s, .list = list};
    const int most = !clips ? list->count : s->settings->for_model ? TRAIN_FRAMES : FIT_FRAMES;
    s->examples = calloc(most, sizeof(lg_example *));
    if (!s->examples)
        return fail(error, "out of memory");
    l.side = choose_side(&l, most);
    choose_spaces(&l);
    l.read.items = g_new(candidate, most);
    if (!clips)
        load_photos(&l);
    const bool ok = (!clips || load_frames(&l, most, error)) &&
                    (!first->after || candidates_drop_outliers(&l.read, error)) &&
                    state_spaces(&l, error);
    for (int i = 0; i < l.read.count; i++)
        add_example(s, &l.read.items[i]);
    candidates_clear(&l.read);
    g_free(l.read.items);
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
