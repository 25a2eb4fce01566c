/* CMX 3600 edit decision lists. Comments under an event give its clip's name and its CDL. */
#include <string.h>

#include "base/error.h"
#include "cdl/list.h"
#include "text/notes.h"
#include "text/number.h"

typedef struct correction {
    lg_cdl cdl;
    bool has_sop, has_saturation;
} correction;

typedef struct clip {
    lg_span name, reel;
} clip;

/* A dissolve or a wipe is two lines with one number: the outgoing clip, then the incoming. */
typedef struct event {
    lg_span number, source_file;
    clip from, to;
    bool is_transition;
    bool first_is_from; /* the first correction came before the incoming clip's name */
    int count;
    correction corrections[2];
} event;

static lg_span take_word(lg_span *line)
{
    *line = lg_span_trim(*line);
    lg_span word = {line->at, line->at};
    while (word.end < line->end && !lg_is_space(*word.end))
        word.end++;
    line->at = word.end;
    return word;
}

/* It has a number, a reel, a track and a kind of edit, and ends with a timecode. */
static bool is_event(lg_span line)
{
    line = lg_span_trim(line);
    return line.end - line.at > 24 && lg_is_digit(*line.at) && lg_is_digit(line.end[-1]) &&
           memchr(line.at, ':', line.end - line.at) && !memchr(line.at, '#', line.end - line.at);
}

bool lg_text_is_edl(lg_text text)
{
    /* Rows of numbers are a LUT's, and there may be millions of them. */
    while (lg_text_next_whole_line(&text)) {
        lg_span line = lg_span_trim(text.line);
        if (is_event(line) || lg_span_take(&line, "FCM :"))
            return true;
        if (!lg_span_is_empty(line) && lg_is_digit(*line.at))
            return false;
    }
    return false;
}

/* These stand for black, and for any source that has no reel. */
static bool is_no_reel(lg_span reel)
{
    return lg_span_is(reel, "BL") || lg_span_is(reel, "BLACK") || lg_span_is(reel, "AX");
}

static lg_status add(lg_cdl_list *list, const lg_text *text, const clip *c, const correction *with)
{
    return lg_cdl_list_add(list, text, c->name, is_no_reel(c->reel) ? lg_span_of("") : c->reel,
                           &with->cdl);
}

static lg_status finish(lg_cdl_list *list, const lg_text *text, event *e)
{
    if (!e->count)
        return LG_OK;
    if (!e->is_transition || lg_span_is(e->to.reel, "BL")) {
        if (e->count > 1)
            return lg_text_fail(text, LG_ERROR_DATA, "event %s has two CDLs for one clip",
                                lg_span_excerpt(e->number).text);
        if (lg_span_is_empty(e->from.name))
            e->from.name = e->source_file;
        return add(list, text, &e->from, e->corrections);
    }
    if (lg_span_is(e->from.reel, "BL") && lg_span_is_empty(e->to.name))
        e->to.name = e->from.name;
    if (e->count == 1)
        return add(list, text, e->first_is_from ? &e->from : &e->to, e->corrections);
    LG_TRY(add(list, text, &e->from, &e->corrections[0]));
    return add(list, text, &e->to, &e->corrections[1]);
}

static event no_event(void)
{
    const lg_span none = lg_span_of("");
    return (event){none, none, {none, none}, .to = {none, none}};
}

static lg_status read_event(lg_cdl_list *list, const lg_text *text, lg_span line, event *e)
{
    const lg_span number = take_word(&line), reel = take_word(&line);
    take_word(&line); /* the track */
    const bool is_cut = lg_span_is(take_word(&line), "C");
    const bool goes_on = !e->count && number.end - number.at == e->number.end - e->number.at &&
                         memcmp(number.at, e->number.at, number.end - number.at) == 0;
    if (!goes_on) {
        LG_TRY(finish(list, text, e));
        *e = no_event();
        e->number = number;
        e->from.reel = reel;
    } else if (!is_cut) {
        e->is_transition = true;
        e->to.reel = reel;
    }
    return LG_OK;
}

static lg_status read_values(const lg_text *text, lg_span value, bool is_sop, event *e)
{
    if (lg_span_is_empty(e->number))
        return lg_text_fail(text, LG_ERROR_DATA, "a CDL comes before the first event");
    correction *c = &e->corrections[e->count ? e->count - 1 : 0];
    if (!e->count || (is_sop ? c->has_sop : c->has_saturation)) {
        if (e->count == 2)
            return lg_text_fail(text, LG_ERROR_DATA, "an event has at most two CDLs");
        c = &e->corrections[e->count++];
        *c = (correction){.cdl = LG_CDL_IDENTITY};
    }
    *(is_sop ? &c->has_sop : &c->has_saturation) = true;
    lg_span_take(&value, ":");
    return (is_sop ? lg_cdl_read_sop : lg_cdl_read_saturation)(text, value, &c->cdl);
}

static lg_status read_comment(const lg_text *text, lg_span line, event *e)
{
    lg_span_take(&line, "*");
    if (lg_span_take(&line, "ASC_SOP"))
        return read_values(text, line, true, e);
    if (lg_span_take(&line, "ASC_SAT"))
        return read_values(text, line, false, e);
    if (lg_span_take(&line, "FROM CLIP NAME :")) {
        e->from.name = line;
    } else if (lg_span_take(&line, "TO CLIP NAME :")) {
        e->to.name = line;
        e->first_is_from = e->count;
    } else if (lg_span_take(&line, "SOURCE FILE :")) {
        e->source_file = line;
    }
    return LG_OK;
}

lg_status lg_edl_read(lg_text *text, lg_cdl_list *list)
{
    event e = no_event();
    while (lg_text_next_whole_line(text)) {
        lg_span line = lg_span_trim(text->line);
        /* Any line with a number ends the event above, so that no CDL goes to the wrong clip. */
        if (!lg_span_is_empty(line) && lg_is_digit(*line.at))
            LG_TRY(read_event(list, text, line, &e));
        else if (lg_span_take(&line, "TITLE :"))
            lg_notes_set_title(&list->notes, line);
        else
            LG_TRY(read_comment(text, line, &e));
    }
    return finish(list, text, &e);
}
