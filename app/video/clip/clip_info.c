#include "video/clip/clip_info.h"

#include <math.h>

#include <libavutil/display.h>
#include <libavutil/timecode.h>

static bool copy_track(AVFormatContext *header, const AVStream *from)
{
    AVStream *to = avformat_new_stream(header, NULL);
    if (!to)
        return false;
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

double clip_rotation(const clip_info *clip)
{
    const void *matrix = clip_side_data(clip, AV_PKT_DATA_DISPLAYMATRIX).data;
    const double degrees = matrix ? round(av_display_rotation_get(matrix)) : 0;
    return isfinite(degrees) ? fmod(360 - degrees, 360) : 0;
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

timecode_text clip_timecode(const clip_info *clip)
{
    timecode_text result;
    AVTimecode timecode;
    const char *stated = find_tag(clip, "timecode");
    av_strlcpy(result.text, stated ? stated : "", sizeof result.text);
    if (*result.text && clip->start != INT64_MIN &&
        av_timecode_init_from_string(&timecode, clip->rate, result.text, NULL) >= 0) {
        const int64_t skipped =
            av_rescale_q(clip->origin - clip->zero, AV_TIME_BASE_Q, av_inv_q(clip->rate));
        timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
        av_timecode_make_string(&timecode, result.text, (int)skipped);
    }
    return result;
}
