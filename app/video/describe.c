/* What `lutgrade info` says about a clip: the same decisions as grading makes, and nothing written.
 */
#include <math.h>

#include "video/log.h"
#include "video/metadata.h"
#include "video/video.h"

static const char *or_unknown(const char *name)
{
    return name ? name : "unknown";
}

static double rounded(double x)
{
    return round(1000 * x) / 1000;
}

static void add_color(cJSON *to, const char *key, const color *c)
{
    cJSON *facts = cJSON_AddObjectToObject(to, key);
    json_add_text(facts, "matrix", color_matrix_name(c->matrix));
    json_add_text(facts, "range", c->range == LG_RANGE_FULL ? "full" : "limited");
    json_add_text(facts, "primaries", or_unknown(av_color_primaries_name(c->primaries)));
    json_add_text(facts, "transfer", or_unknown(av_color_transfer_name(c->transfer)));
    const bool no_matrix = c->matrix && c->space_tag == AVCOL_SPC_UNSPECIFIED,
               no_range = c->range_tag == AVCOL_RANGE_UNSPECIFIED;
    if (no_matrix || no_range)
        json_add_text(facts, "assumed",
                      !no_range   ? "matrix"
                      : no_matrix ? "matrix and range"
                                  : "range");
}

static void add_picture(cJSON *to, const source *s)
{
    const AVCodecParameters *video = s->input.video->codecpar;
    const AVRational aspect =
        av_guess_sample_aspect_ratio(s->input.format, s->input.video, s->first);
    const char *profile = avcodec_profile_name(video->codec_id, video->profile);
    cJSON *codec = cJSON_AddObjectToObject(to, "video"),
          *shape = cJSON_AddObjectToObject(to, "picture");
    json_add_text(codec, "codec", avcodec_get_name(video->codec_id));
    if (profile)
        json_add_text(codec, "profile", profile);
    json_add_text(codec, "pixel_format", av_get_pix_fmt_name(pixels_format(s->first)));
    cJSON_AddNumberToObject(codec, "fps", rounded(av_q2d(s->rate)));
    cJSON_AddNumberToObject(shape, "width", s->first->width);
    cJSON_AddNumberToObject(shape, "height", s->first->height);
    cJSON_AddNumberToObject(shape, "pixel_aspect", aspect.num ? rounded(av_q2d(aspect)) : 1);
    cJSON_AddNumberToObject(shape, "rotation", metadata_rotation(s));
    json_add_text(shape, "scan",
                  s->fields == AV_FIELD_TT   ? "top field first"
                  : s->fields == AV_FIELD_BB ? "bottom field first"
                                             : "progressive");
}

static void add_track(cJSON *list, const track *t)
{
    static const char *const fates[] = {[TRACK_DROPPED] = "dropped",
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
    json_add_text(facts, "will_be", fates[t->fate]);
}

static cJSON *describe(const delivery *d)
{
    const source *s = d->source;
    const timecode_text timecode = metadata_timecode(s);
    size_t size;
    const bool hdr = source_side_data(s, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &size) ||
                     source_side_data(s, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &size);
    double begin, length;
    source_span(s, &begin, &length);

    cJSON *facts = cJSON_CreateObject();
    json_add_text(facts, "file", d->job->input);
    json_add_text(facts, "type", "clip");
    if (length > 0)
        cJSON_AddNumberToObject(facts, "seconds", rounded(length));
    add_picture(facts, s);
    add_color(facts, "read_as", &d->encoder.spec.source_color);
    if (hdr)
        json_add_text(facts, "hdr_metadata", d->encoder.spec.keeps_hdr ? "kept" : "dropped");
    if (*timecode.text)
        json_add_text(facts, "timecode", timecode.text);
    if (s->input.format->nb_chapters)
        cJSON_AddNumberToObject(facts, "chapters", s->input.format->nb_chapters);
    cJSON *tracks = cJSON_AddArrayToObject(facts, "tracks");
    for (int i = 0; i < d->track_count; i++)
        add_track(tracks, &d->tracks[i]);

    cJSON *out = cJSON_AddObjectToObject(facts, "output");
    json_add_text(out, "container", d->container->name);
    json_add_text(out, "encoder", d->encoder.codec->codec->name);
    json_add_text(out, "pixel_format", av_get_pix_fmt_name(d->encoder.spec.format));
    add_color(facts, "written_as", &d->encoder.spec.color);
    return facts;
}

cJSON *video_describe(job *t, const video_settings *settings)
{
    log_capture(t->run->reporter);
    /* With no -o, suppose the same format, or Matroska for one that is only read. */
    if (!t->output.name)
        t->output.name = container_for_name(t->input) ? t->input : "output.mkv";
    const container *c = container_for_output(t);
    if (!c)
        return NULL;
    source s;
    delivery d = {0};
    bool ok = source_open(&s, t, settings);
    s.threads = 1; /* more would read on, and might stop at damage beyond the first frame */
    ok = ok && source_probe(&s, NULL) && delivery_plan(&d, &s, c);
    cJSON *facts = ok ? describe(&d) : NULL;
    if (!facts)
        (void)job_fail_memory(t); /* unless it has failed already */
    delivery_close(&d);
    source_close(&s);
    return facts;
}
