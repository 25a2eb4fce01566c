#include "video/metadata.h"

#include <math.h>
#include <string.h>

#include <libavutil/display.h>
#include <libavutil/timecode.h>

#define SHORTEST_CHAPTER 0.5 /* seconds */

#define EACH_TAG(tag, dictionary)               \
    for (const AVDictionaryEntry *(tag) = NULL; \
         ((tag) = av_dict_get(dictionary, "", tag, AV_DICT_IGNORE_SUFFIX));)

/* These describe the old file's encoding, and the muxer writes its own. */
static const char stale_tags[] =
    "major_brand,minor_version,compatible_brands,encoder,duration,alpha_mode,timecode,vendor_id";
static const char statistics[] = "BPS,NUMBER_OF_FRAMES,NUMBER_OF_BYTES,_STATISTICS_TAGS,_"
                                 "STATISTICS_WRITING_APP,_STATISTICS_WRITING_DATE_UTC";

/* The tags that have atoms of their own, in MOV and in MP4. */
#define COMMON_ATOMS \
    "creation_time,title,artist,album,date,comment,description,genre,copyright,keywords,location,"
static const char mov_atoms[] = COMMON_ATOMS "author,make,model";
static const char mp4_atoms[] = COMMON_ATOMS
    "album_artist,composer,grouping,lyrics,synopsis,show,episode_id,network,episode_sort,"
    "season_number,media_type,hd_video,gapless_playback,compilation,track,disc";

/* Ignores a language, as in "title-eng". */
static bool tag_is(const AVDictionaryEntry *tag, const char *names)
{
    char name[64];
    av_strlcpy(name, tag->key, FFMIN(strcspn(tag->key, "-") + 1, sizeof name));
    return av_match_name(name, names);
}

static bool is_trimmed(const source *s)
{
    return s->start != INT64_MIN || s->end != INT64_MAX;
}

static int copy_tag(AVDictionary **to, const AVDictionaryEntry *tag)
{
    /* Later versions join the two copies of the date that QuickTime can hold. */
    char date[64];
    av_strlcpy(date, tag->value, FFMIN(strcspn(tag->value, ";") + 1, sizeof date));
    return av_dict_set(to, tag->key, tag_is(tag, "creation_time") ? date : tag->value, 0);
}

static int copy_tags(AVDictionary **to, const AVDictionary *from, bool unchanged)
{
    int code = 0;
    EACH_TAG (tag, from) {
        if (code >= 0 && !tag_is(tag, stale_tags) && (unchanged || !tag_is(tag, statistics)))
            code = copy_tag(to, tag);
    }
    return code;
}

/* The first tag that has no atom of its own, or NULL. */
static const char *find_free_form_tag(const delivery *d)
{
    EACH_TAG (tag, d->source->input.format->metadata) {
        if (!tag_is(tag, stale_tags) &&
            !tag_is(tag, d->container->cover_art ? mp4_atoms : mov_atoms))
            return tag->key;
    }
    return NULL;
}

static bool keeps_cover_art(const delivery *d)
{
    for (int i = 0; i < d->track_count; i++)
        if (d->tracks[i].fate == TRACK_COPIED &&
            d->tracks[i].in->disposition & AV_DISPOSITION_ATTACHED_PIC)
            return true;
    return false;
}

/* libavformat writes either keys or atoms, and cover art is an atom. */
bool metadata_needs_keys(const delivery *d)
{
    return d->container->quicktime && find_free_form_tag(d) && !keeps_cover_art(d);
}

static const char *find_timecode(const source *s)
{
    const AVFormatContext *format = s->input.format;
    const AVDictionaryEntry *tag = av_dict_get(s->input.video->metadata, "timecode", NULL, 0);
    if (!tag)
        tag = av_dict_get(format->metadata, "timecode", NULL, 0);
    for (unsigned i = 0; !tag && i < format->nb_streams; i++)
        tag = av_dict_get(format->streams[i]->metadata, "timecode", NULL, 0);
    return tag ? tag->value : "";
}

timecode_text metadata_timecode(const source *s)
{
    timecode_text result;
    AVTimecode timecode;
    av_strlcpy(result.text, find_timecode(s), sizeof result.text);
    if (*result.text && s->start != INT64_MIN &&
        av_timecode_init_from_string(&timecode, s->rate, result.text, NULL) >= 0) {
        const int64_t skipped =
            av_rescale_q(s->origin - demuxer_start(&s->input), AV_TIME_BASE_Q, av_inv_q(s->rate));
        timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
        av_timecode_make_string(&timecode, result.text, (int)skipped);
    }
    return result;
}

static int add_chapter(const delivery *d, AVFormatContext *out, AVChapter chapter)
{
    AVChapter *to = av_memdup(&chapter, sizeof chapter);
    int count = (int)out->nb_chapters;
    if (!to || av_dynarray_add_nofree(&out->chapters, &count, to) < 0) {
        av_free(to);
        return AVERROR(ENOMEM);
    }
    out->nb_chapters = count;
    to->metadata = NULL;
    /* QuickTime's muxer leaves out a chapter that has no title. */
    const int code = d->container->quicktime ? av_dict_set(&to->metadata, "title", "", 0) : 0;
    return code < 0 ? code : av_dict_copy(&to->metadata, chapter.metadata, 0);
}

static int copy_chapter(const delivery *d, const AVChapter *from, AVFormatContext *out)
{
    const source *s = d->source;
    const int64_t origin = av_rescale_q(s->origin, AV_TIME_BASE_Q, from->time_base);
    const int64_t limit =
        s->end == INT64_MAX ? INT64_MAX : av_rescale_q(s->end, AV_TIME_BASE_Q, from->time_base);
    if (from->start >= limit || (from->start < origin && from->end <= origin))
        return 0;
    AVChapter moved = *from;
    moved.start = FFMAX(from->start - origin, 0);
    moved.end = FFMAX(FFMIN(from->end, limit), from->start) - origin;
    /* QuickTime's first chapter begins at 0:00, so one with no title fills the wait. */
    const bool late = d->container->quicktime && !out->nb_chapters &&
                      (double)moved.start * av_q2d(from->time_base) >= SHORTEST_CHAPTER;
    const int code =
        late ? add_chapter(d, out,
                           (AVChapter){.id = -1, .time_base = from->time_base, .end = moved.start})
             : 0;
    return code < 0 ? code : add_chapter(d, out, moved);
}

int metadata_copy_to_file(const delivery *d, AVFormatContext *out)
{
    const AVFormatContext *in = d->source->input.format;
    const timecode_text timecode = metadata_timecode(d->source);
    int code = copy_tags(&out->metadata, in->metadata, false);
    if (code >= 0 && *timecode.text && !d->container->quicktime)
        code = av_dict_set(&out->metadata, "timecode", timecode.text, 0);
    for (unsigned i = 0; code >= 0 && i < in->nb_chapters; i++)
        code = copy_chapter(d, in->chapters[i], out);
    return code;
}

static int add_side_data(AVStream *to, enum AVPacketSideDataType type, const void *data,
                         size_t size)
{
    uint8_t *copy = stream_new_side_data(to, type, size);
    if (copy)
        memcpy(copy, data, size);
    return copy ? 0 : AVERROR(ENOMEM);
}

static int copy_picture_side_data(const delivery *d, AVStream *to)
{
    enum {
        DESCRIBE_COLOR = 3
    }; /* the first so many */
    static const enum AVPacketSideDataType kept[] = {AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                                                     AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                                     AV_PKT_DATA_ICC_PROFILE,
                                                     AV_PKT_DATA_DISPLAYMATRIX,
                                                     AV_PKT_DATA_STEREO3D,
                                                     AV_PKT_DATA_SPHERICAL,
                                                     NEWER_SIDE_DATA};
    int code = 0;
    for (int i = d->encoder.spec.keeps_hdr ? 0 : DESCRIBE_COLOR; code >= 0 && i < COUNT(kept);
         i++) {
        size_t size;
        const void *data = source_side_data(d->source, kept[i], &size);
        code = data ? add_side_data(to, kept[i], data, size) : 0;
    }
    return code;
}

int metadata_copy_to_track(const delivery *d, const track *t)
{
    int code = copy_tags(&t->out->metadata, t->in->metadata,
                         t->fate == TRACK_COPIED && !is_trimmed(d->source));
    const AVDictionaryEntry *title = av_dict_get(t->in->metadata, "title", NULL, 0);
    if (code >= 0 && title && d->container->quicktime) /* where players look for a track's name */
        code = av_dict_set(&t->out->metadata, "handler_name", title->value, 0);
    if (code >= 0 && t->fate == TRACK_GRADED) {
        const timecode_text timecode = metadata_timecode(d->source);
        const bool on_track =
            d->container->quicktime || av_dict_get(t->in->metadata, "timecode", NULL, 0);
        if (*timecode.text && on_track)
            code = av_dict_set(&t->out->metadata, "timecode", timecode.text, 0);
        return code < 0 ? code : copy_picture_side_data(d, t->out);
    }
    for (int i = 0; code >= 0 && t->fate == TRACK_COPIED && i < STREAM_SIDE_DATA_COUNT(t->in);
         i++) {
        const AVPacketSideData *side = &STREAM_SIDE_DATA(t->in)[i];
        code = add_side_data(t->out, side->type, side->data, side->size);
    }
    return code;
}

double metadata_rotation(const source *s)
{
    size_t size;
    const int32_t *matrix = source_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, &size);
    const double degrees = matrix ? round(av_display_rotation_get(matrix)) : 0;
    return isfinite(degrees) ? fmod(360 - degrees, 360) : 0;
}

static bool is_turned_or_mirrored(const source *s)
{
    size_t size;
    const int32_t *matrix = source_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, &size);
    return matrix && (matrix[0] <= 0 || matrix[4] <= 0 || matrix[1] || matrix[3]);
}

static bool has_languages(const delivery *d)
{
    for (const track *t = d->tracks; t < d->tracks + d->track_count; t++) {
        const AVDictionaryEntry *language = av_dict_get(t->in->metadata, "language", NULL, 0);
        if ((t->fate == TRACK_COPIED || t->fate == TRACK_CONVERTED) && language &&
            strcmp(language->value, "und") != 0)
            return true;
    }
    return false;
}

void metadata_warn_of_losses(const delivery *d)
{
    const container *c = d->container;
    const bool rich = c->quicktime || c->matroska;
    if (c->quicktime && find_free_form_tag(d) && keeps_cover_art(d))
        job_warn(d->job, "dropped free-form tags such as %s, which %s cannot hold beside cover art",
                 find_free_form_tag(d), c->name);
    if (d->source->input.format->nb_chapters && !rich && strcmp(c->muxer, "nut") != 0)
        job_warn(d->job, "dropped its chapters, which %s cannot hold", c->name);
    if (*find_timecode(d->source) && !rich && !av_match_name(c->muxer, "mxf,nut,avi"))
        job_warn(d->job, "dropped its timecode, which %s cannot hold", c->name);
    if (is_turned_or_mirrored(d->source) && !c->quicktime && !(c->matroska && FFMPEG_6_1))
        job_warn(d->job,
                 "dropped its rotation or mirroring, which cannot be written to %s; .mp4 and .mov "
                 "keep it",
                 c->name);
    if (!rich && has_languages(d) && av_match_name(c->muxer, "avi,mxf,flv,vob"))
        job_warn(d->job, "dropped the languages of its tracks, which %s cannot hold", c->name);
}
