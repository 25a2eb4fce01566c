#include "video/mux/metadata.h"
#include "run/strip.h"
#include "video/mux/quicktime.h"

#include <string.h>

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

static bool is_trimmed(const clip_info *clip)
{
    return clip->start != INT64_MIN || clip->end != INT64_MAX;
}

static int copy_tag(AVDictionary **to, const AVDictionaryEntry *tag)
{
    /* QuickTime can hold the date twice, and later FFmpegs join the two with a semicolon. */
    char date[64];
    av_strlcpy(date, tag->value, FFMIN(strcspn(tag->value, ";") + 1, sizeof date));
    return av_dict_set(to, tag->key, tag_is(tag, "creation_time") ? date : tag->value, 0);
}

/* Makers have keys of their own for places, and XML may hold anything. */
static bool is_stripped(unsigned strip, const AVDictionaryEntry *tag)
{
    static const char *const words[] = {"location", "gps", "latitude", "longitude",
                                        "altitude", "xyz", "xmp",      "xml"};
    const char *dot = strrchr(tag->key, '.'); /* as in com.example.city */
    const AVDictionaryEntry last_part = {(char *)(dot ? dot + 1 : tag->key), NULL};
    bool may_state_place = tag_is(&last_part, "city,state,province,country,place,address");
    for (int i = 0; i < COUNT(words); i++)
        may_state_place |= av_stristr(tag->key, words[i]) != NULL;
    return (strip & STRIP_LOCATION && may_state_place) ||
           (strip & STRIP_OTHER && !tag_is(tag, "language,filename,mimetype"));
}

static bool is_stale(const output_plan *plan, const AVDictionaryEntry *tag)
{
    return is_stripped(plan->settings->strip, tag) || tag_is(tag, stale_tags) ||
           (!plan->frames.keeps_space &&
            (camera_tag_names_curve(tag->key) || av_stristr(tag->key, COLOR_SPACE_TAG)));
}

/* The value for COLOR_SPACE_TAG, or NULL if the clip needs none. */
static const char *own_color_tag(const output_plan *plan)
{
    const camera_info *camera = &plan->clip->camera;
    const lg_color_space_info info = color_space_info(&plan->look.output);
    const bool was_log = color_space_is_set(&camera->space) || camera->unknown_curve;
    const bool has_standard_tags =
        info.primaries != CODE_UNSPECIFIED && info.transfer != CODE_UNSPECIFIED;
    if ((color_space_is_scene(&plan->look.output) || !has_standard_tags) && info.name)
        return info.name;
    return was_log && !plan->frames.keeps_space ? "as-tagged" : NULL;
}

static timecode_text kept_timecode(const output_plan *plan)
{
    return plan->settings->strip & STRIP_OTHER ? (timecode_text){""}
                                               : clip_timecode(plan->clip, plan->rate);
}

static const char *kept_reel(const output_plan *plan)
{
    return plan->settings->strip & STRIP_OTHER ? NULL : clip_reel(plan->clip);
}

static unsigned kept_chapters(const output_plan *plan)
{
    return plan->settings->strip & STRIP_OTHER ? 0 : plan->clip->header->nb_chapters;
}

static int copy_tags(const output_plan *plan, AVDictionary **to, const AVDictionary *from,
                     bool unchanged)
{
    int code = 0;
    EACH_TAG (tag, from) {
        if (code >= 0 && !is_stale(plan, tag) && (unchanged || !tag_is(tag, statistics)))
            code = copy_tag(to, tag);
    }
    return code;
}

/* The first tag that has no atom of its own, or NULL. */
static const char *find_free_form_tag(const output_plan *plan)
{
    EACH_TAG (tag, plan->clip->header->metadata) {
        if (!is_stale(plan, tag) &&
            !tag_is(tag, plan->container->cover_art ? mp4_atoms : mov_atoms))
            return tag->key;
    }
    return own_color_tag(plan) ? COLOR_SPACE_TAG : NULL;
}

static bool keeps_cover_art(const output_plan *plan)
{
    for (int i = 0; i < plan->track_count; i++)
        if (plan->tracks[i].action == TRACK_COPIED && is_cover_art(plan->tracks[i].in))
            return true;
    return false;
}

/* libavformat writes either keys or atoms, and cover art is an atom. */
bool metadata_needs_keys(const output_plan *plan)
{
    return plan->container->quicktime && find_free_form_tag(plan) && !keeps_cover_art(plan);
}

static int add_chapter(const output_plan *plan, AVFormatContext *out, AVChapter chapter)
{
    const int code = format_add_chapter(out, &chapter);
    if (code < 0 || !plan->container->quicktime)
        return code;
    /* QuickTime's muxer leaves out a chapter that has no title. */
    return av_dict_set(&out->chapters[out->nb_chapters - 1]->metadata, "title", "",
                       AV_DICT_DONT_OVERWRITE);
}

static int copy_chapter(const output_plan *plan, const AVChapter *from, AVFormatContext *out)
{
    const clip_info *clip = plan->clip;
    const int64_t origin = av_rescale_q(clip->origin, AV_TIME_BASE_Q, from->time_base);
    const int64_t limit = clip->end == INT64_MAX
                              ? INT64_MAX
                              : av_rescale_q(clip->end, AV_TIME_BASE_Q, from->time_base);
    if (from->start >= limit || (from->start < origin && from->end <= origin))
        return 0;
    AVChapter moved = *from;
    moved.start = FFMAX(from->start - origin, 0);
    moved.end = FFMAX(FFMIN(from->end, limit), from->start) - origin;
    /* QuickTime's first chapter begins at 0:00, so an untitled one fills any time before it. */
    const bool late = plan->container->quicktime && !out->nb_chapters &&
                      (double)moved.start * av_q2d(from->time_base) >= SHORTEST_CHAPTER;
    const int code =
        late ? add_chapter(plan, out,
                           (AVChapter){.id = -1, .time_base = from->time_base, .end = moved.start})
             : 0;
    return code < 0 ? code : add_chapter(plan, out, moved);
}

int metadata_copy_to_file(const output_plan *plan, AVFormatContext *out)
{
    const AVFormatContext *in = plan->clip->header;
    const timecode_text timecode = kept_timecode(plan);
    int code = copy_tags(plan, &out->metadata, in->metadata, false);
    const bool is_mxf = strcmp(plan->container->muxer, "mxf") == 0;
    if (code >= 0 && own_color_tag(plan))
        code = av_dict_set(&out->metadata, is_mxf ? "comment_" COLOR_SPACE_TAG : COLOR_SPACE_TAG,
                           own_color_tag(plan), 0);
    if (code >= 0 && *timecode.text && !plan->container->quicktime)
        code = av_dict_set(&out->metadata, "timecode", timecode.text, 0);
    if (code >= 0 && kept_reel(plan) && !plan->container->quicktime)
        code = av_dict_set(&out->metadata, "reel_name", kept_reel(plan), 0);
    for (unsigned i = 0; code >= 0 && i < kept_chapters(plan); i++)
        code = copy_chapter(plan, in->chapters[i], out);
    return code;
}

/* What has been done to the pixels must not be done again. */
static bool still_holds(const output_plan *plan, enum AVPacketSideDataType type)
{

    if (type == AV_PKT_DATA_DISPLAYMATRIX)
        return plan->container->quicktime;
    if (type == AV_PKT_DATA_STEREO3D)
        return !clip_picture_box(plan->clip, "lhvC").data;
    return !IS_CROPPING(type) || !reshaping_moves_pixels(&plan->frames.shape);
}

static int copy_picture_side_data(const output_plan *plan, AVStream *to)
{
    enum {
        COLOR_TYPES = 3 /* those at the head of the list, which describe the colour */
    };
    static const enum AVPacketSideDataType kept[] = {AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                                                     AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                                     AV_PKT_DATA_ICC_PROFILE,
                                                     AV_PKT_DATA_DISPLAYMATRIX,
                                                     AV_PKT_DATA_STEREO3D,
                                                     AV_PKT_DATA_SPHERICAL,
                                                     NEWER_SIDE_DATA};
    int code = 0;
    for (int i = plan->frames.keeps_space ? 0 : COLOR_TYPES; code >= 0 && i < COUNT(kept); i++) {
        const span side = clip_side_data(plan->clip, kept[i]);
        code = side.data && still_holds(plan, kept[i])
                   ? stream_add_side_data(to, kept[i], side.data, side.size)
                   : 0;
    }
    return code;
}

int metadata_copy_to_track(const output_plan *plan, const track *t)
{
    int code = copy_tags(plan, &t->out->metadata, t->in->metadata,
                         t->action == TRACK_COPIED && !is_trimmed(plan->clip));
    const AVDictionaryEntry *title = av_dict_get(t->in->metadata, "title", NULL, 0);
    if (code >= 0 && title && !is_stale(plan, title) &&
        plan->container->quicktime) /* where players look for a track's name */
        code = av_dict_set(&t->out->metadata, "handler_name", title->value, 0);
    if (code >= 0 && t->action == TRACK_GRADED) {
        const timecode_text timecode = kept_timecode(plan);
        const bool on_track =
            plan->container->quicktime || av_dict_get(t->in->metadata, "timecode", NULL, 0);
        if (*timecode.text && on_track && t->picture == plan)
            code = av_dict_set(&t->out->metadata, "timecode", timecode.text, 0);
        if (code >= 0 && kept_reel(plan) && plan->container->quicktime)
            code = av_dict_set(&t->out->metadata, "reel_name", kept_reel(plan), 0);
        return code < 0 ? code : copy_picture_side_data(t->picture, t->out);
    }
    return code >= 0 && t->action == TRACK_COPIED ? stream_copy_side_data(t->out, t->in) : code;
}

static bool has_languages(const output_plan *plan)
{
    for (const track *t = plan->tracks; t < plan->tracks + plan->track_count; t++) {
        const AVDictionaryEntry *language = av_dict_get(t->in->metadata, "language", NULL, 0);
        if ((t->action == TRACK_COPIED || t->action == TRACK_CONVERTED) && language &&
            strcmp(language->value, "und") != 0)
            return true;
    }
    return false;
}

static void add_part(char *list, size_t size, bool is_lost, const char *part)
{
    if (is_lost)
        av_strlcatf(list, size, "%s%s", *list ? ", " : "", part);
}

void metadata_warn_of_losses(const output_plan *plan)
{
    const container *c = plan->container;
    const bool rich = c->quicktime || c->matroska;
    char lost[400] = "";
    if (!c->quicktime)
        quicktime_describe_boxes(plan, lost, sizeof lost);
    add_part(lost, sizeof lost, c->quicktime && find_free_form_tag(plan) && keeps_cover_art(plan),
             "free-form tags beside cover art");
    add_part(lost, sizeof lost, kept_chapters(plan) && !rich && strcmp(c->muxer, "nut") != 0,
             "chapters");
    const bool holds_timecode = rich || av_match_name(c->muxer, "mxf,nut,avi");
    add_part(lost, sizeof lost, *kept_timecode(plan).text && !holds_timecode, "timecode");
    add_part(lost, sizeof lost, kept_reel(plan) && !rich && !av_match_name(c->muxer, "mxf,nut,flv"),
             "reel name");
    add_part(lost, sizeof lost, has_languages(plan) && av_match_name(c->muxer, "avi,mxf,flv,vob"),
             "languages");
    const char *space = own_color_tag(plan);
    if (space && strcmp(space, "as-tagged") != 0 && !rich &&
        !av_match_name(c->muxer, "mxf,nut,flv,yuv4mpegpipe"))
        job_warn(plan->job, "%s cannot say that it is %s; read it with --in-space %s", c->name,
                 space, space);
    if (*lost)
        job_warn(plan->job, "dropped what %s has no place for: %s", c->name, lost);
}
