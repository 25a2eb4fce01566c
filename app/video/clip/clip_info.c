#include "video/clip/clip_info.h"

#include <math.h>

#include <libavutil/display.h>
#include <libavutil/timecode.h>

#include "video/quicktime/box.h"

static bool copy_track(AVFormatContext *header, const AVStream *from)
{
    AVStream *to = avformat_new_stream(header, NULL);
    if (!to)
        return false;
    to->id = from->id;
    to->nb_frames = from->nb_frames;
    to->time_base = from->time_base;
    to->start_time = from->start_time;
    to->duration = from->duration;
    to->disposition = from->disposition;
    to->sample_aspect_ratio = from->sample_aspect_ratio;
    to->avg_frame_rate = from->avg_frame_rate;
    return avcodec_parameters_copy(to->codecpar, from->codecpar) >= 0 &&
           av_dict_copy(&to->metadata, from->metadata, 0) >= 0 &&
           stream_copy_side_data(to, from) >= 0 &&
           (!from->attached_pic.size || av_packet_ref(&to->attached_pic, &from->attached_pic) >= 0);
}

bool clip_copy_header(clip_info *clip, const AVFormatContext *from, int track_count, int video)
{
    AVFormatContext *header = clip->header = avformat_alloc_context();
    bool ok = header && av_dict_copy(&header->metadata, from->metadata, 0) >= 0;
    for (int i = 0; ok && i < track_count; i++)
        ok = copy_track(header, from->streams[i]);
    for (unsigned i = 0; ok && i < from->nb_chapters; i++)
        ok = format_add_chapter(header, from->chapters[i]) >= 0;
    clip->video = ok ? header->streams[video] : NULL;
    return ok;
}

void clip_info_free(clip_info *clip)
{
    avformat_free_context(clip->header);
    av_frame_free(&clip->first);
    buffer_free(&clip->movie_header);
}

double clip_seconds_after(const clip_info *clip, int64_t time)
{
    const int64_t end = clip->length ? FFMIN(clip->end, clip->zero + clip->length) : clip->end;
    return end == INT64_MAX ? 0 : (double)FFMAX(end - time, 0) / AV_TIME_BASE;
}

double clip_lead_in(const clip_info *clip)
{
    return (double)(file_time(clip->video, clip->first->pts) - clip->origin) / AV_TIME_BASE;
}

double clip_seconds(const clip_info *clip)
{
    return clip_seconds_after(clip, file_time(clip->video, clip->first->pts));
}

span clip_side_data(const clip_info *clip, enum AVPacketSideDataType type)
{
    static const struct {
        enum AVPacketSideDataType in_track;
        enum AVFrameSideDataType in_frame;
    } types[] = {
        {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
        {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
        {AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
        {AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE},
    };
    for (int i = 0; i < STREAM_SIDE_DATA_COUNT(clip->video); i++) {
        const AVPacketSideData *side = &STREAM_SIDE_DATA(clip->video)[i];
        if (side->type == type)
            return (span){side->data, side->size};
    }
    for (int i = 0; i < COUNT(types); i++) {
        const AVFrameSideData *side = av_frame_get_side_data(clip->first, types[i].in_frame);
        if (side && types[i].in_track == type)
            return (span){side->data, side->size};
    }
    return (span){0};
}

bool clip_has_hdr_metadata(const clip_info *clip)
{
    return clip_side_data(clip, AV_PKT_DATA_MASTERING_DISPLAY_METADATA).data ||
           clip_side_data(clip, AV_PKT_DATA_CONTENT_LIGHT_LEVEL).data;
}

span clip_picture_box(const clip_info *clip, const char *type)
{
    const span track = box_track(span_of(&clip->movie_header), clip->video->id);
    return box_find(box_picture_extensions(track), type);
}

static double fraction_at(span numbers, int index)
{
    const double below = (double)span_number(numbers, 8 * index + 4, 4, BIG);
    return below > 0 ? (int32_t)span_number(numbers, 8 * index, 4, BIG) / below : 0;
}

/* A clean aperture is a size, and how far its centre is from the picture's. */
borders clip_crop(const clip_info *clip)
{
    const span aperture = clip_picture_box(clip, "clap");
    const int sides[2] = {clip->first->width, clip->first->height};
    int before[2], after[2];
    for (int axis = 0; axis < 2; axis++) {
        const double kept = round(fraction_at(aperture, axis)),
                     start = round((sides[axis] - kept) / 2 + fraction_at(aperture, 2 + axis));
        if (kept < 1 || start < 0 || start + kept > sides[axis])
            return (borders){0};
        before[axis] = (int)start;
        after[axis] = sides[axis] - (int)(start + kept);
    }
    return (borders){before[0], before[1], after[0], after[1]};
}

double clip_rotation(const clip_info *clip)
{
    const void *matrix = clip_side_data(clip, AV_PKT_DATA_DISPLAYMATRIX).data;
    const double degrees = matrix ? round(av_display_rotation_get(matrix)) : 0;
    return isfinite(degrees) ? fmod(360 - degrees, 360) : 0;
}

/* Frames go to the screen by x' = a x + c y and y' = b x + d y. */
turning clip_turning(const clip_info *clip)
{
    const int32_t *matrix = (const void *)clip_side_data(clip, AV_PKT_DATA_DISPLAYMATRIX).data;
    if (!matrix)
        return (turning){0};
    const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    const bool transposes = FFABS(b) > FFABS(a);
    return (turning){transposes, (transposes ? c : a) < 0, (transposes ? b : d) < 0};
}

/* From the video track, the file or any other track, in that order. NULL if none has it. */
static const char *find_tag(const clip_info *clip, const char *key)
{
    const AVDictionaryEntry *tag = av_dict_get(clip->video->metadata, key, NULL, 0);
    if (!tag)
        tag = av_dict_get(clip->header->metadata, key, NULL, 0);
    for (unsigned i = 0; !tag && i < clip->header->nb_streams; i++)
        tag = av_dict_get(clip->header->streams[i]->metadata, key, NULL, 0);
    return tag ? tag->value : NULL;
}

const char *clip_reel(const clip_info *clip)
{
    static const char *const keys[] = {"reel_name", "com.arri.camera.ReelName",
                                       "com.apple.proapps.reel"};
    const char *reel = NULL;
    for (int i = 0; !reel && i < COUNT(keys); i++)
        reel = find_tag(clip, keys[i]);
    return reel;
}

/* Cameras that record 50 or 60 frames a second may count half as many. */
static AVRational timecode_rate(const clip_info *clip)
{
    for (unsigned i = 0; i < clip->header->nb_streams; i++) {
        const AVStream *stream = clip->header->streams[i];
        if (stream->codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd') &&
            stream->avg_frame_rate.num > 0 && stream->avg_frame_rate.den > 0)
            return stream->avg_frame_rate;
    }
    return clip->rate;
}

int64_t clip_frames_skipped(const clip_info *clip, AVRational rate)
{
    const int64_t stated = clip->video->start_time,
                  first = stated == AV_NOPTS_VALUE
                              ? clip->zero
                              : FFMAX(file_time(clip->video, stated), clip->zero);
    return clip->start == INT64_MIN
               ? 0
               : av_rescale_q(clip->origin - first, AV_TIME_BASE_Q, av_inv_q(rate));
}

timecode_text clip_timecode_after(const clip_info *clip, AVRational rate, int64_t frames)
{
    timecode_text result;
    AVTimecode counted, ours;
    const char *stated = find_tag(clip, "timecode");
    av_strlcpy(result.text, stated ? stated : "00:00:00:00", sizeof result.text);
    if (av_timecode_init_from_string(&counted, timecode_rate(clip), result.text, NULL) < 0)
        return result;
    /* Only television's rates drop frames. */
    const int drops = rate.den == 1001 && rate.num % 30000 == 0 ? counted.flags : 0;
    if (av_timecode_init(&ours, rate, drops | AV_TIMECODE_FLAG_24HOURSMAX, 0, NULL) < 0)
        return result;
    const int64_t start = drops || !counted.flags
                              ? av_rescale(counted.start, ours.fps, counted.fps)
                              : av_rescale_q(counted.start, av_inv_q(counted.rate), av_inv_q(rate));
    frames += clip_frames_skipped(clip, rate);
    if (frames || ours.fps != counted.fps || drops != (int)counted.flags)
        av_timecode_make_string(&ours, result.text, (int)(start + frames));
    return result;
}

timecode_text clip_timecode(const clip_info *clip, AVRational rate)
{
    return find_tag(clip, "timecode") ? clip_timecode_after(clip, rate, 0) : (timecode_text){""};
}
