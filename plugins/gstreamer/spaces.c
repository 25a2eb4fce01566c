#include "spaces.h"

#define SDR_WHITE_NITS 203.0f
#define MOST_NITS 10000.0f

enum {
    CICP_BT2020 = 9
};

static lg_color_space space_named(const char *name)
{
    lg_color_space space = {.struct_size = sizeof space};
    lg_color_space_from_name(name, &space, NULL);
    return space;
}

static lg_color_space_info info_of(const lg_color_space *space)
{
    lg_color_space_info info = {.struct_size = sizeof info};
    lg_color_space_describe(space, &info, NULL);
    return info;
}

/* sRGB, BT.709 and BT.601, between which looks are used with no conversion. */
static gboolean is_plain_sdr(const lg_color_space *space)
{
    const lg_color_space_info info = info_of(space);
    return space->kind == LG_COLOR_SDR && !info.wide_gamut && info.curve[0] > 2.15f &&
           info.curve[0] < 2.45f;
}

static gboolean count_as_one(const lg_color_space *a, const lg_color_space *b)
{
    const char *name = info_of(a).name;
    return (name && g_strcmp0(name, info_of(b).name) == 0) || (is_plain_sdr(a) && is_plain_sdr(b));
}

look_spaces spaces_of(const lg_look_notes *notes)
{
    return (look_spaces){space_named(notes->input_space), space_named(notes->output_space)};
}

/* The brightest pixel, or else the brightest that the colourist could see. 0 if neither is given.
 */
static float peak_nits(const GstCaps *caps)
{
    GstVideoMasteringDisplayInfo display;
    GstVideoContentLightLevel light;
    const float shown = gst_video_mastering_display_info_from_caps(&display, caps)
                            ? (float)display.max_display_mastering_luminance / 10000
                            : 0;
    const gboolean knows_display = shown >= SDR_WHITE_NITS && shown <= MOST_NITS;
    const float most = knows_display ? shown : MOST_NITS;
    if (gst_video_content_light_level_from_caps(&light, caps) && light.max_content_light_level)
        return CLAMP((float)light.max_content_light_level, SDR_WHITE_NITS, most);
    return knows_display ? shown : 0;
}

lg_color_space space_of_caps(const GstCaps *caps)
{
    GstVideoInfo info;
    lg_color_space space = space_named("bt709");
    if (gst_video_info_from_caps(&info, caps))
        lg_color_space_from_cicp((int)gst_video_color_primaries_to_iso(info.colorimetry.primaries),
                                 (int)gst_video_transfer_function_to_iso(info.colorimetry.transfer),
                                 &space, NULL);
    if (space.transfer == LG_TRANSFER_PQ)
        space.peak_nits = peak_nits(caps);
    return space;
}

gboolean spaces_convert(const look_spaces *s)
{
    return s->gives.kind && !count_as_one(&s->takes, &s->gives);
}

GstCaps *caps_without_color(const GstCaps *caps)
{
    GstCaps *open = gst_caps_copy(caps);
    for (guint i = 0; i < gst_caps_get_size(open); i++)
        gst_structure_remove_fields(gst_caps_get_structure(open, i), "colorimetry",
                                    "mastering-display-info", "content-light-level", NULL);
    return open;
}

GstCaps *spaces_output_caps(const look_spaces *s, const GstCaps *input)
{
    GstCaps *output = caps_without_color(input);
    GstVideoInfo video;
    if (!gst_caps_is_fixed(input) || !gst_video_info_from_caps(&video, input))
        return output;
    const lg_color_space_info gives = info_of(&s->gives);
    GstVideoColorimetry color = video.colorimetry;
    color.primaries = gst_video_color_primaries_from_iso(gives.primaries);
    color.transfer = gst_video_transfer_function_from_iso(gives.transfer);
    if (GST_VIDEO_INFO_IS_YUV(&video))
        color.matrix = gives.primaries == CICP_BT2020 ? GST_VIDEO_COLOR_MATRIX_BT2020
                                                      : GST_VIDEO_COLOR_MATRIX_BT709;
    g_autofree char *text = gst_video_colorimetry_to_string(&color);
    gst_caps_set_simple(output, "colorimetry", G_TYPE_STRING, text, NULL);
    return output;
}

static lg_status refuse(const look_spaces *s, const lg_color_space *current, lg_error *error)
{
    const char *name = info_of(current).name;
    g_snprintf(error->message, sizeof error->message, "the look takes %s, but the caps say %s",
               info_of(&s->takes).name, name ? name : "otherwise");
    return error->status = LG_ERROR_ARGUMENT;
}

lg_status spaces_fit(const look_spaces *s, const lg_look *look, const lg_color_space *current,
                     lg_look **fitted, lg_error *error)
{
    *fitted = NULL;
    const gboolean suits = !s->takes.kind || count_as_one(&s->takes, current);
    /* Log has no tags of its own, and GStreamer calls untagged video SDR. So only HDR is sure. */
    const gboolean may_suit =
        (s->takes.kind == LG_COLOR_SCENE || spaces_convert(s)) && current->kind != LG_COLOR_HDR;
    if (suits || may_suit)
        return lg_look_join(&look, 1, fitted, error);
    if (s->takes.kind != LG_COLOR_SDR || spaces_convert(s) || current->kind == LG_COLOR_SCENE)
        return refuse(s, current, error);
    const lg_color_space expected = is_plain_sdr(&s->takes) ? space_named("bt709") : s->takes;
    return lg_look_within(look, &expected, current, fitted, error);
}
