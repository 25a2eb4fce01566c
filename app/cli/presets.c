#include "cli/presets.h"

#include "run/strip.h"

enum {
    WEB_CLIP_SIDE = 1920,
    WEB_PHOTO_SIDE = 2048
};

#define UNLESS_GIVEN(field, value) ((field) = (field) ? (field) : (value))

static void scale_unless_given(scale_settings *s, scale_settings usual)
{
    if (!scale_is_given(s))
        *s = usual;
}

static void set_for_web(options *o)
{
    video_settings *v = &o->video;
    photo_settings *p = &o->photo;
    UNLESS_GIVEN(v->codec, "h264");
    UNLESS_GIVEN(v->extension, "mp4");
    UNLESS_GIVEN(v->audio, AUDIO_FIRST_AS_STEREO);
    UNLESS_GIVEN(v->out_range, RANGE_LIMITED);
    if (!o->output.name || !photo_format_of_name(o->output.name))
        UNLESS_GIVEN(p->format, photo_format_of_name(".jpg"));
    scale_unless_given(&v->scale, (scale_settings){0, WEB_CLIP_SIDE, WEB_CLIP_SIDE});
    scale_unless_given(&p->scale, (scale_settings){0, WEB_PHOTO_SIDE, WEB_PHOTO_SIDE});
    v->plays_anywhere = p->drops_attachments = o->look.is_for_any_screen = true;
    v->strip |= STRIP_LOCATION;
    p->strip |= STRIP_LOCATION | STRIP_GAIN_MAP;
}

static void set_for_editing(options *o)
{
    video_settings *v = &o->video;
    const bool is_proxy = o->media.purpose == FOR_PROXY;
    v->takes_usual_profile = !v->codec;
    UNLESS_GIVEN(v->codec, is_proxy ? "prores-proxy" : "prores");
    UNLESS_GIVEN(v->extension, "mov");
    UNLESS_GIVEN(v->audio, AUDIO_PCM);
    if (is_proxy)
        scale_unless_given(&v->scale, (scale_settings){.fraction = 0.5});
    v->has_constant_rate = true;
    o->batch.skips_photos = true;
}

void apply_media_options(options *o)
{
    o->video.scale = o->photo.scale = o->media.scale;
    o->video.strip = o->photo.strip = o->media.strip;
    o->video.extension = o->media.formats.clips;
    o->photo.format = o->media.formats.photos;
    o->video.keeps_date |= o->media.purpose != 0;
    o->video.has_constant_rate = o->video.rate.frames > 0;
    if (o->media.purpose == FOR_WEB)
        set_for_web(o);
    else if (o->media.purpose)
        set_for_editing(o);
}
