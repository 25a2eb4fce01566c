#include "video/clip/container.h"

#include <string.h>

#define RAW_YCBCR "yuv420p,uyvy422,yuyv422"
#define BROADCAST_SOUND "mp2,mp3,ac3,dts,"
#define TS_CODECS                                                                                  \
    BROADCAST_SOUND "h264,hevc,mpeg2video,mpeg4,aac,aac_latm,eac3,truehd,opus,s302m,dvb_subtitle," \
                    "dvb_teletext,klv"
#define WINDOWS_SOUND "wmav1,wmav2,wmapro,wmalossless,wmavoice,vorbis"

const container mp4_with_pcm = {"MP4",
                                "",
                                "mov",
                                {NULL},
                                {"pcm_s24le", "aac"},
                                "mov_text",
                                .not_codecs = WINDOWS_SOUND,
                                .brand = "mp42",
                                .quicktime = true};

static const container containers[] = {
    {"MP4",
     "mp4,m4v",
     "mp4",
     {"h264", "mpeg4"},
     {"alac", "aac"},
     "mov_text",
     .not_codecs = WINDOWS_SOUND,
     .quicktime = true,
     .cover_art = true},
    {"QuickTime",
     "mov,qt",
     "mov",
     {"h264", "prores"},
     {"pcm_s24le", "aac"},
     "mov_text",
     .not_codecs = WINDOWS_SOUND ",vp8,vp9,av1",
     .quicktime = true,
     .raw_formats = "rgb24,argb,uyvy422,yuyv422"},
    {"Matroska",
     "mkv",
     "matroska",
     {"h264", "ffv1"},
     {"flac", "aac"},
     "subrip",
     .matroska = true,
     .attachments = true,
     .cover_art = true,
     .raw_formats = RAW_YCBCR},
    {"WebM", "webm", "webm", {"vp9", "av1"}, {"libopus", "libvorbis"}, "webvtt", .matroska = true},
    {"YUV4MPEG2",
     "y4m",
     "yuv4mpegpipe",
     {"wrapped_avframe"},
     .only_codecs = "wrapped_avframe",
     .constant_rate = true},
    {"MXF",
     "mxf",
     "mxf",
     {"dnxhr"},
     {"pcm_s24le"},
     .not_codecs = "hevc,av1,vp8,vp9",
     .constant_rate = true,
     .ends_together = true,
     .sample_rate = 48000},
    {"AVI",
     "avi",
     "avi",
     {"h264", "mpeg4"},
     {"pcm_s24le"},
     .not_codecs = "hevc,vorbis,opus,flac,alac",
     .constant_rate = true,
     .untagged = true,
     .raw_formats = RAW_YCBCR ",bgr24,bgra"},
    {"MPEG-TS", "ts", "mpegts", {"h264", "mpeg2"}, {"aac", "ac3"}, .only_codecs = TS_CODECS},
    {"MPEG-TS",
     "m2ts,mts",
     "mpegts",
     {"h264", "mpeg2"},
     {"pcm_bluray", "ac3"},
     .only_codecs = TS_CODECS ",pcm_bluray,hdmv_pgs_subtitle",
     .blu_ray = true},
    {"MPEG-PS",
     "mpg,mpeg,vob",
     "vob",
     {"mpeg2"},
     {"ac3"},
     .only_codecs = BROADCAST_SOUND "mpeg1video,mpeg2video,dvd_subtitle"},
    {"NUT",
     "nut",
     "nut",
     {"h264", "ffv1"},
     {"flac", "aac"},
     .untagged = true,
     .raw_formats = "ALL"},
    {"FLV", "flv", "flv", {"h264"}, {"aac"}, .only_codecs = "h264,flv1,aac,mp3", .untagged = true},
    {"3GP", "3gp", "3gp", {"h264", "mpeg4"}, {"aac"}, "mov_text", .quicktime = true},
};

const container *container_for_name(const char *name)
{
    for (int i = 0; i < COUNT(containers); i++)
        if (av_match_ext(is_stream(name) ? ".y4m" : name, containers[i].extensions))
            return &containers[i];
    return NULL;
}

const container *container_for_output(job *j)
{
    const container *found = container_for_name(j->output.name);
    char known[256] = "";
    for (int i = 0; !found && i < COUNT(containers); i++)
        av_strlcatf(known, sizeof known, " .%.*s", (int)strcspn(containers[i].extensions, ","),
                    containers[i].extensions);
    if (!found)
        job_set_error(j, "%s: the extension picks the format of a clip; use one of%s",
                      j->output.name, known);
    return found;
}

bool container_has_global_header(const container *c)
{
    const AVOutputFormat *muxer = av_guess_format(c->muxer, NULL, NULL);
    return muxer && muxer->flags & AVFMT_GLOBALHEADER;
}

bool container_may_take(const container *c, enum AVCodecID codec)
{
    if (c->only_codecs)
        return codec_is(codec, c->only_codecs);
    const AVOutputFormat *muxer = av_guess_format(c->muxer, NULL, NULL);
    if (codec == AV_CODEC_ID_NONE || codec == AV_CODEC_ID_WRAPPED_AVFRAME ||
        (c->not_codecs && codec_is(codec, c->not_codecs)))
        return false;
    /* These know which codecs have a tag in their format. The others deny some that they write. */
    const bool knows = c == &mp4_with_pcm || av_match_name(c->muxer, "mp4,3gp,matroska,webm,avi");
    return !knows || !muxer || avcodec_get_type(codec) != AVMEDIA_TYPE_VIDEO ||
           avformat_query_codec(muxer, codec, FF_COMPLIANCE_EXPERIMENTAL) != 0;
}
