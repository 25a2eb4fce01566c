#include "video/quicktime/carry.h"

#include <stdio.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "base/macros.h"

#define XMP_UUID LITERAL("\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8")
#define C "\xa9"
#define DESCRIPTIONS "mdia/minf/stbl/stsd"

/* Where boxes are found, and which of them the muxer writes itself or are false of the output. */
typedef struct place {
    const char *not_these;
} place;

static const place in_file = {"ftyp moov styp pdin pnot PICT emsg prft ssix"},
                   in_movie = {"mvhd trak udta meta iods mvex free skip pssh ctab"},
                   in_track = {"tkhd edts mdia tref udta free skip load"},
                   in_user_data = {"meta chpl name titl loci hnti hinf free skip cprt tagc "
                                   "kind WLOC LOOP SelO AllF " C "nam " C "ART " C "alb " C "aut " C
                                   "cmt " C "cpy " C "day " C "des " C "enc " C "gen " C "inf " C
                                   "key " C "mak " C "mod " C "swr " C "too " C "xyz"};

static bool is_among(const box *b, const char *types)
{
    return span_find(span_of_text(types), b->type) < strlen(types);
}

static bool is_carried(const box *b, const place *p)
{
    /* Sony's description of the old codec, and a signature of the old picture. */
    const bool stale = box_is(b, "uuid") && (span_starts(b->content, LITERAL("PROF")) ||
                                             span_starts(b->content, LITERAL("\xd8\xfe\xc3\xd6")));
    return !is_among(b, p->not_these) && !stale;
}

/* Cameras keep their EXIF in a JPEG thumbnail, which would show the ungraded picture. Its size must
 * not change, so its scan becomes zeros. */
static void blank_thumbnails(uint8_t *data, size_t size)
{
    const span scan = LITERAL("\xff\xda\0\x0c\3"), end = LITERAL("\xff\xd9");
    span rest = {data, size};
    rest = span_from(rest, span_find(rest, LITERAL("\xff\xd8\xff")));
    while ((rest = span_from(rest, span_find(rest, scan) + 14)).size) {
        const size_t length = span_find(rest, end);
        if (length < rest.size)
            memset(data + (rest.data - data), 0, length);
    }
}

/* Sony's XML would tell an editor to convert from log again. */
static void blank_curve(uint8_t *data, size_t size)
{
    const span all = {data, size};
    const span item = span_from(all, span_find(all, LITERAL("<Item name=\"CaptureGammaEquation")));
    const size_t length = span_find(item, LITERAL("/>")) + 2;
    if (length <= item.size)
        memset(data + (item.data - data), ' ', length);
}

/* Appends the boxes of `from` that belong in the place, unless `had` has their type. */
static void add_carried(const carry *c, span from, const place *p, span had, buffer *to)
{
    for (box b; !c->only_picture && box_next(&from, &b);) {
        const char type[5] = {(char)b.type.data[0], (char)b.type.data[1], (char)b.type.data[2],
                              (char)b.type.data[3]};
        if (!is_carried(&b, p) || (!box_is(&b, "uuid") && box_find(had, type).data))
            continue;
        const size_t start = to->size;
        box_add(to, type, b.content);
        if (to->failed)
            return;
        blank_thumbnails(to->data + start, to->size - start);
        if (!c->keeps_space)
            blank_curve(to->data + start, to->size - start);
    }
}

/* `from` and `to` are the contents of a movie or of a track. */
static void carry_children(const carry *c, span from, const place *p, buffer *to)
{
    buffer more = {0}, user_data = {0};
    const span had = box_find(span_of(to), "udta");
    add_carried(c, from, p, span_of(to), &more);
    buffer_add(&user_data, had);
    add_carried(c, box_find(from, "udta"), &in_user_data, had, &user_data);
    if (user_data.size > had.size)
        box_set(to, "udta", span_of(&user_data));
    buffer_add(to, span_of(&more));
    to->failed |= more.failed || user_data.failed;
    buffer_free(&more);
    buffer_free(&user_data);
}

static void add_picture_extensions(const carry *c, span track, span had, buffer *to)
{
    static const char *const types[] = {"clap", "hfov", /* the rest describe its colours */
                                        "gama", "logs", "amve"};
    for (int i = c->is_cropped; i < (c->keeps_space ? COUNT(types) : 2); i++) {
        const span content = box_find(box_picture_extensions(track), types[i]);
        if (content.data && !box_find(had, types[i]).data)
            box_add(to, types[i], content);
    }
}

/* The new boxes go first, since QuickTime's list may end with zeros. */
static void carry_picture_extensions(const carry *c, span from, buffer *track)
{
    const span descriptions = box_find(span_of(track), DESCRIPTIONS),
               had = box_picture_extensions(span_of(track));
    if (!had.data)
        return;
    buffer grown = {0};
    buffer_add(&grown, span_part(descriptions, 0, had.data - descriptions.data));
    add_picture_extensions(c, from, had, &grown);
    buffer_add(&grown, had);
    track->failed |= grown.failed;
    if (!grown.failed) {
        store_number(grown.data + 8, grown.size - 8, 4, BIG);
        box_set(track, DESCRIPTIONS, span_of(&grown));
    }
    buffer_free(&grown);
}

static void carry_description(const carry *c, span from, buffer *track)
{
    box_set(track, DESCRIPTIONS, box_find(from, DESCRIPTIONS));
    box_set(track, "mdia/hdlr", box_find(from, "mdia/hdlr"));
    /* It says which track it describes. */
    for (int i = 0; box_find(from, "tref/cdsc").data && i < c->track_count; i++) {
        if (!c->tracks[i].is_graded)
            continue;
        uint8_t reference[12] = {[3] = sizeof reference, 'c', 'd', 's', 'c'};
        store_number(reference + 8, c->tracks[i].output_id, 4, BIG);
        box_set(track, "tref", (span){reference, sizeof reference});
        break;
    }
}

static void carry_into_track(const carry *c, buffer *track)
{
    for (const carried_track *t = c->tracks; t < c->tracks + c->track_count; t++) {
        if (t->output_id != box_track_id(span_of(track)))
            continue;
        const span from = box_track(c->movie_header, t->source_id);
        carry_children(c, from, &in_track, track);
        if (t->is_graded)
            carry_picture_extensions(c, from, track);
        if (t->is_data)
            carry_description(c, from, track);
    }
}

static bool is_of_live_photo(span boxes)
{
    return span_find(boxes, LITERAL("com.apple.quicktime.content.identifier")) < boxes.size;
}

/* Apple's programs pair a Live Photo's clip with its still only if its keys lie in the movie
 * itself, in QuickTime's form. libavformat puts them among the user data. */
static void lift_live_photo_keys(buffer *movie)
{
    if (!is_of_live_photo(box_find(span_of(movie), "udta/meta/keys")))
        return;
    buffer keys = {0}, others = {0};
    span rest = box_find(span_of(movie), "udta");
    for (box b; box_next(&rest, &b);) {
        if (box_is(&b, "meta"))
            box_add(&keys, "meta", box_meta_children(b.content));
        else
            buffer_add(&others, b.whole);
    }
    box_set(movie, "udta", span_of(&others));
    buffer_add(movie, span_of(&keys));
    movie->failed |= keys.failed || others.failed;
    buffer_free(&keys);
    buffer_free(&others);
}

void carry_into_movie(const carry *c, buffer *movie)
{
    buffer rebuilt = {0}, child = {0};
    span list = span_of(movie);
    for (box b; box_next(&list, &b);) {
        if (!box_is(&b, "trak")) {
            buffer_add(&rebuilt, b.whole);
            continue;
        }
        child.size = 0;
        buffer_add(&child, b.content);
        carry_into_track(c, &child);
        box_add(&rebuilt, "trak", span_of(&child));
    }
    carry_children(c, box_find(c->movie_header, "moov"), &in_movie, &rebuilt);
    lift_live_photo_keys(&rebuilt);
    rebuilt.failed |= child.failed;
    buffer_free(&child);
    buffer_replace(movie, rebuilt);
}

void carry_into_file(const carry *c, buffer *boxes)
{
    add_carried(c, c->movie_header, &in_file, (span){0}, boxes);
}

/* Every box but those that describe a track's samples, one after another. */
static buffer gather(const carry *c)
{
    buffer all = {0};
    const span movie = box_find(c->movie_header, "moov");
    carry_into_file(c, &all);
    add_carried(c, movie, &in_movie, (span){0}, &all);
    add_carried(c, box_find(movie, "udta"), &in_user_data, (span){0}, &all);
    for (const carried_track *t = c->tracks; t < c->tracks + c->track_count; t++) {
        const span track = box_track(c->movie_header, t->source_id);
        add_carried(c, track, &in_track, (span){0}, &all);
        add_carried(c, box_find(track, "udta"), &in_user_data, (span){0}, &all);
    }
    return all;
}

size_t carry_growth(const carry *c)
{
    enum {
        HEADERS = 64 /* of the boxes that a track or the movie may gain to hold the rest */
    };
    buffer all = gather(c);
    for (const carried_track *t = c->tracks; t < c->tracks + c->track_count; t++) {
        const span track = box_track(c->movie_header, t->source_id);
        if (t->is_graded)
            add_picture_extensions(c, track, (span){0}, &all);
        if (t->is_data) {
            box_add(&all, "stsd", box_find(track, DESCRIPTIONS));
            box_add(&all, "hdlr", box_find(track, "mdia/hdlr"));
        }
    }
    const size_t growth = all.size || is_of_live_photo(c->movie_header)
                              ? all.size + (size_t)HEADERS * (c->track_count + 1)
                              : 0;
    buffer_free(&all);
    return growth;
}

void carry_describe(const carry *c, char *text, size_t size)
{
    buffer all = gather(c);
    *text = '\0';
    span list = span_of(&all);
    for (box b; box_next(&list, &b);) {
        char name[32];
        snprintf(name, sizeof name, "camera data (%.4s)", (const char *)b.type.data);
        const char *part = box_is(&b, "XMP_") || span_starts(b.content, XMP_UUID) ? "XMP"
                           : box_is(&b, "meta") && box_find(b.whole, "meta/keys").data
                               ? "a track's keys"
                           : box_is(&b, "tapt") || *b.type.data < ' ' || *b.type.data > '~' ? ""
                                                                                            : name;
        if (!strstr(text, part))
            av_strlcatf(text, size, "%s%s", *text ? ", " : "", part);
    }
    buffer_free(&all);
}
