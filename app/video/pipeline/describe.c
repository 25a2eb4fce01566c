/* What `lutgrade info` says about a clip. It plans as grading would, and writes nothing. */
#include <math.h>

#include "video/decode/source.h"
#include "video/libav/log.h"
#include "video/plan/planner.h"
#include "video/video.h"

static const char *or_unknown(const char *name)
{
    return name ? name : "unknown";
}

static double rounded(double x)
{
    return round(1000 * x) / 1000;
}

static void add_color(cJSON *to, const char *key, const video_color *c)
{
    cJSON *facts = cJSON_AddObjectToObject(to, key);
    json_add_text(facts, "matrix", color_matrix_name(c->matrix));
    json_add_text(facts, "range", c->range == LG_RANGE_FULL ? "full" : "limited");
    json_add_text(facts, "primaries", or_unknown(av_color_primaries_name(c->primaries_tag)));
    json_add_text(facts, "transfer", or_unknown(av_color_transfer_name(c->transfer_tag)));
    const bool no_matrix = c->matrix && c->matrix_tag == AVCOL_SPC_UNSPECIFIED,
               no_range = c->range_tag == AVCOL_RANGE_UNSPECIFIED;
    if (no_matrix || no_range)
        json_add_text(facts, "assumed",
                      !no_range   ? "matrix"
                      : no_matrix ? "matrix and range"
                                  : "range");
}

static void add_picture(cJSON *to, const clip_info *clip)
{
    const AVCodecParameters *video = clip->video->codecpar;
    const AVRational aspect = clip->aspect;
    const char *profile = avcodec_profile_name(video->codec_id, video->profile);
    cJSON *codec = cJSON_AddObjectToObject(to, "video"),
          *shape = cJSON_AddObjectToObject(to, "picture");
    json_add_text(codec, "codec", avcodec_get_name(video->codec_id));
    if (profile)
        json_add_text(codec, "profile", profile);
    json_add_text(codec, "pixel_format", av_get_pix_fmt_name(pixels_format(clip->first)));
    cJSON_AddNumberToObject(codec, "fps", rounded(av_q2d(clip->rate)));
    cJSON_AddNumberToObject(shape, "width", clip->first->width);
    cJSON_AddNumberToObject(shape, "height", clip->first->height);
    cJSON_AddNumberToObject(shape, "pixel_aspect", aspect.num ? rounded(av_q2d(aspect)) : 1);
    cJSON_AddNumberToObject(shape, "rotation", clip_rotation(clip));
    json_add_text(shape, "scan",
                  clip->fields == AV_FIELD_TT   ? "top field first"
                  : clip->fields == AV_FIELD_BB ? "bottom field first"
                                                : "progressive");
}

static void add_track(cJSON *list, const track *t)
{
    static const char *const actions[] = {[TRACK_DROPPED] = "dropped",
                                          [TRACK_GRADED] = "graded",
                                          [TRACK_COPIED] = "copied",
                                          [TRACK_CONVERTED] = "converted",
                                          [TRACK_REBUILT] = "rebuilt"};
    const track_label label = label_track(t->in);
    const AVDictionaryEntry *language = av_dict_get(t->in->metadata, "language", NULL, 0);
    cJSON *facts = json_append_object(list);
    cJSON_AddNumberToObject(facts, "track", t->in->index);
    json_add_text(facts, "kind", label.kind);
    json_add_text(facts, "codec", label.codec);
    if (language)
        json_add_text(facts, "language", language->value);
    const bool is_same = t->encoder && t->encoder->codec_id == t->in->codecpar->codec_id;
    json_add_text(facts, "will_be",
                  actions[t->cover  ? TRACK_GRADED
                          : is_same ? TRACK_COPIED
                                    : t->action]);
}

static cJSON *describe(const output_plan *plan, const encoder_info *codec)
{
    const clip_info *clip = plan->clip;
    const timecode_text timecode = clip_timecode(clip, clip->rate);
    const double length = clip_seconds(clip);

    cJSON *facts = cJSON_CreateObject();
    json_add_text(facts, "file", plan->job->input);
    json_add_text(facts, "type", "clip");
    if (length > 0)
        cJSON_AddNumberToObject(facts, "seconds", rounded(length));
    add_picture(facts, clip);
    add_color(facts, "read_as", &plan->input);
    if (clip_has_hdr_metadata(clip))
        json_add_text(facts, "hdr_metadata", plan->frames.keeps_space ? "kept" : "dropped");
    if (*timecode.text)
        json_add_text(facts, "timecode", timecode.text);
    if (clip->header->nb_chapters)
        cJSON_AddNumberToObject(facts, "chapters", clip->header->nb_chapters);
    cJSON *tracks = cJSON_AddArrayToObject(facts, "tracks");
    for (int i = 0; i < plan->track_count; i++)
        add_track(tracks, &plan->tracks[i]);

    cJSON *out = cJSON_AddObjectToObject(facts, "output");
    json_add_text(out, "container", plan->container->name);
    json_add_text(out, "encoder", codec->name);
    json_add_text(out, "pixel_format", av_get_pix_fmt_name(plan->frames.coded_format));
    cJSON_AddNumberToObject(out, "width", plan->frames.width);
    cJSON_AddNumberToObject(out, "height", plan->frames.height);
    add_color(facts, "written_as", &plan->frames.color);
    return facts;
}

/* Without `facts` it plans only the look. */
static bool examine(job *j, const video_settings *settings, cJSON **facts)
{
    log_capture(j->run->reporter);
    /* With no -o, assume the input's format, or Matroska if lutgrade cannot write that. */
    if (!j->output.name)
        j->output.name = container_for_name(j->input) ? j->input : "output.mkv";
    const container *c = container_for_output(j);
    if (!c)
        return false;
    source input;
    clip_info clip;
    output_plan plan = {j, settings, &clip, c, .threads = 1};
    encoder e = {0};
    bool ok =
        source_open(&input, j, settings, (demuxer_options){.salvage = settings->salvage}, &clip);
    input.config.threads = 1; /* more would read ahead, and might meet later damage */
    ok = ok && source_probe(&input) && (facts ? output_plan_make(&plan, &e) : plan_look(&plan));
    if (ok && facts)
        ok = (*facts = describe(&plan, &e.codec)) || job_fail_memory(j);
    encoder_close(&e);
    output_plan_free(&plan);
    source_close(&input);
    clip_info_free(&clip);
    return ok;
}

cJSON *video_describe(job *j, const video_settings *settings)
{
    cJSON *facts = NULL;
    examine(j, settings, &facts);
    return facts;
}

bool video_probe(job *j, const video_settings *settings)
{
    return examine(j, settings, NULL);
}
