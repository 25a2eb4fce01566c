#include "video/render/burn_in.h"

#include <math.h>

#include "base/path.h"

enum {
    LINES_HIGH = 22, /* the picture's height, in labels, unless it is narrow */
    LINES_WIDE = 20,
    SMALLEST_LABEL = 12, /* pixels that can still be read, where the band has room */
    BANDS = 8
};

static const struct {
    bool on_right, at_bottom;
    burn_field other;
    double share; /* of the width, where the row's other field is drawn too */
} places[] = {
    [BURN_TIMECODE] = {true, true, BURN_FRAME, 0.6},
    [BURN_NAME] = {false, false, BURN_REEL, 0.68},
    [BURN_REEL] = {true, false, BURN_NAME, 0.3},
    [BURN_FRAME] = {false, true, BURN_TIMECODE, 0.38},
};

static void write_text(const output_plan *plan, burn_field field, int64_t pts, char *text,
                       size_t size)
{
    const clip_info *clip = plan->clip;
    const int64_t number = av_rescale_q(pts, plan->tick, av_inv_q(plan->rate));
    const char *name = plan->job->name + folder_length(plan->job->name);
    if (field == BURN_TIMECODE)
        av_strlcpy(text, clip_timecode_after(clip, plan->rate, number).text, size);
    else if (field == BURN_FRAME)
        snprintf(text, size, "%06" PRId64,
                 (clip->feed ? clip->feed->first_number : 0) +
                     clip_frames_skipped(clip, plan->rate) + number);
    else if (field == BURN_REEL)
        av_strlcpy(text, clip_reel(clip) ? clip_reel(clip) : "", size);
    else
        snprintf(text, size, "%.*s", (int)(extension_of(name) - name), name);
}

static bool is_burnt(const output_plan *plan, burn_field field)
{
    return plan->settings->burn >> field & 1 && (field != BURN_REEL || clip_reel(plan->clip));
}

bool burn_in(burner *b, const output_plan *plan, renderer *r, const picture *onto, int64_t pts,
             lg_error *error)
{
    const frame_spec *spec = &plan->frames;
    const turning turn = plan->container->quicktime ? clip_turning(plan->clip) : (turning){0};
    const int width = turn.transposes ? spec->height : spec->width,
              height = turn.transposes ? spec->width : spec->height;
    const double aspect =
        spec->aspect.num ? pow(av_q2d(spec->aspect), turn.transposes ? -1 : 1) : 1;
    const int usual = (int)fmin((double)height / LINES_HIGH, width * aspect / LINES_WIDE),
              band = height / BANDS, line = FFMIN(FFMAX(usual, SMALLEST_LABEL), band) & ~1,
              margin = FFMIN(line / 2, band - line) & ~1;
    if (line < 2 || width < 8 * line)
        return fail(error, "--burn needs a larger picture than %dx%d", width, height);
    if (!b->typesetter)
        b->typesetter = typesetter_open();

    for (burn_field f = 0; f < BURN_FIELD_COUNT; f++) {
        if (!is_burnt(plan, f))
            continue;
        text_label *l = &b->labels[f];
        char text[PATH_MAX];
        write_text(plan, f, pts, text, sizeof text);
        const double share = is_burnt(plan, places[f].other) ? places[f].share : 1;
        const label_box box = {(int)(share * (width - 2 * margin)), line, aspect};
        const bool is_set = l->width && !places[f].at_bottom; /* the top row never changes */
        if ((!is_set && !label_set(l, b->typesetter, text, box, error)) ||
            !render_label(r, l, places[f].on_right ? width - margin - l->width : margin,
                          places[f].at_bottom ? height - margin - line : margin, turn, onto, error))
            return false;
    }
    return true;
}

void burner_close(burner *b)
{
    typesetter_close(b->typesetter);
    for (int f = 0; f < BURN_FIELD_COUNT; f++)
        buffer_free(&b->labels[f].ink);
}
