/* The element between a program's own pads, frame by frame. */
#include <gst/video/video.h>
#include <stdlib.h>

#include "gstreamer/cases.h"

enum {
    WIDTH = 38, /* so that most formats pad their rows */
    HEIGHT = 20
};

/* Each channel, in the order of GStreamer's unpacked lines: A, then R, G, B or Y', Cb, Cr. */
typedef struct pixel {
    int codes[4];
} pixel;

static GstElement *element;
static GstPad *source, *sink;
static GstBus *bus;
static GstBuffer *received;

static GstFlowReturn receive(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
    (void)pad, (void)parent;
    gst_clear_buffer(&received);
    received = buffer;
    return GST_FLOW_OK;
}

static void begin_segment(void)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    ck_assert(gst_pad_push_event(source, gst_event_new_segment(&segment)));
}

static void set_format(GstVideoFormat format, const char *colorimetry)
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, format, WIDTH, HEIGHT);
    if (GST_VIDEO_INFO_IS_YUV(&info))
        gst_video_colorimetry_from_string(&info.colorimetry, colorimetry);
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
    ck_assert(gst_pad_push_event(source, gst_event_new_caps(caps)));
}

static void play(void)
{
    must("printf 'LUT_3D_SIZE 2\\n' | tee rotate.cube > corner.cube; for b in 0 1; do"
         " for g in 0 1; do for r in 0 1; do echo $g $b $r >> rotate.cube;"
         " echo $((r*g*b)) 0 0 >> corner.cube; done; done; done");
    gst_init(NULL, NULL);
    element = gst_element_factory_make("lutgrade", NULL);
    ck_assert_ptr_nonnull(element);
    bus = gst_bus_new();
    gst_element_set_bus(element, bus);
    static GstStaticPadTemplate any[] = {
        GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY),
        GST_STATIC_PAD_TEMPLATE("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY)};
    source = gst_pad_new_from_static_template(&any[0], NULL);
    sink = gst_pad_new_from_static_template(&any[1], NULL);
    gst_pad_set_chain_function(sink, receive);
    gst_pad_link(source, element->sinkpads->data);
    gst_pad_link(element->srcpads->data, sink);
    gst_pad_set_active(source, TRUE);
    gst_pad_set_active(sink, TRUE);
    gst_element_set_state(element, GST_STATE_PLAYING);
    gst_pad_push_event(source, gst_event_new_stream_start("test"));
    set_format(GST_VIDEO_FORMAT_RGB, NULL);
    begin_segment();
}

static void stop(void)
{
    gst_element_set_state(element, GST_STATE_NULL);
    gst_clear_buffer(&received);
    gst_object_unref(source);
    gst_object_unref(sink);
    gst_object_unref(element);
    gst_object_unref(bus);
}

static GstVideoInfo info_on(GstPad *pad)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    GstVideoInfo info;
    ck_assert(gst_video_info_from_caps(&info, caps));
    return info;
}

/* Pushes a frame of one colour, in codes of 8 bits. With `textured`, it darkens to the left. */
static GstFlowReturn push(pixel color, bool textured)
{
    const GstVideoInfo info = info_on(source);
    const GstVideoFormatInfo *f = info.finfo;
    guint8 bytes[4 * WIDTH];
    guint16 words[4 * WIDTH];
    for (int i = 0; i < 4 * WIDTH; i++) {
        bytes[i] = (guint8)(color.codes[i % 4] * (textured ? i / 4 : WIDTH) / WIDTH);
        words[i] = (guint16)(bytes[i] << 8);
    }
    GstBuffer *buffer = gst_buffer_new_allocate(NULL, info.size, NULL);
    GstVideoFrame frame;
    ck_assert(gst_video_frame_map(&frame, &info, buffer, GST_MAP_WRITE));
    for (int y = 0; y < HEIGHT; y++)
        f->pack_func(f, 0, f->depth[0] > 8 ? (void *)words : bytes, 0, frame.data,
                     frame.info.stride, GST_VIDEO_CHROMA_SITE_UNKNOWN, y, WIDTH);
    gst_video_frame_unmap(&frame);
    return gst_pad_push(source, buffer);
}

/* The last pixel of the result. */
static pixel grade(pixel color, bool textured)
{
    ck_assert_int_eq(push(color, textured), GST_FLOW_OK);
    const GstVideoInfo info = info_on(sink);
    const GstVideoFormatInfo *f = info.finfo;
    guint8 bytes[WIDTH][4] = {{0}};
    guint16 words[WIDTH][4] = {{0}};
    GstVideoFrame frame;
    ck_assert(gst_video_frame_map(&frame, &info, received, GST_MAP_READ));
    f->unpack_func(f, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, f->depth[0] > 8 ? (void *)words : bytes,
                   frame.data, frame.info.stride, 0, HEIGHT - 1, WIDTH);
    gst_video_frame_unmap(&frame);
    for (int c = 0; c < 4; c++)
        color.codes[c] = f->depth[0] > 8 ? (words[WIDTH - 1][c] + 128) >> 8 : bytes[WIDTH - 1][c];
    return color;
}

static void assert_grades(pixel color, pixel wanted)
{
    const pixel got = grade(color, false);
    const GstVideoFormatInfo *f = info_on(source).finfo;
    for (int c = !GST_VIDEO_FORMAT_INFO_HAS_ALPHA(f); c < 4; c++)
        ck_assert_msg(abs(got.codes[c] - wanted.codes[c]) <= 1, "%s: channel %d is %d, not %d",
                      f->name, c, got.codes[c], wanted.codes[c]);
}

static void assert_posted_error(GstResourceError code, const char *words)
{
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
    ck_assert_ptr_nonnull(message);
    g_autoptr(GError) error = NULL;
    gst_message_parse_error(message, &error, NULL);
    ck_assert(g_error_matches(error, GST_RESOURCE_ERROR, code));
    assert_contains(error->message, words);
}

/* The table turns red into blue. The Y'CbCr codes are those of BT.709's 75% bars. */
START_TEST(every_format_in_the_caps_is_read_rightly)
{
    g_object_set(element, "lut", "rotate.cube", NULL);
    g_autoptr(GstCaps) caps = gst_pad_get_pad_template_caps(element->sinkpads->data);
    const GValue *names = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
    ck_assert_uint_gt(gst_value_list_get_size(names), 40);
    for (guint i = 0; i < gst_value_list_get_size(names); i++) {
        const char *name = g_value_get_string(gst_value_list_get_value(names, i));
        set_format(gst_video_format_from_string(name), "bt709");
        if (GST_VIDEO_FORMAT_INFO_IS_YUV(info_on(source).finfo))
            assert_grades((pixel){{77, 51, 109, 212}}, (pixel){{77, 28, 212, 120}});
        else
            assert_grades((pixel){{77, 200, 100, 30}}, (pixel){{77, 100, 30, 200}});
    }
}
END_TEST

START_TEST(properties_change_between_frames)
{
    const pixel orange = {{0, 200, 100, 30}}, grey = {{0, 128, 128, 128}};
    assert_grades(orange, orange);
    g_object_set(element, "lut", "rotate.cube", NULL);
    assert_grades(orange, (pixel){{0, 100, 30, 200}});
    g_object_set(element, "strength", 0.5, NULL);
    assert_grades(orange, (pixel){{0, 150, 65, 115}});
    g_object_set(element, "lut", "corner.cube", "strength", 1.0, NULL);
    assert_grades(grey, (pixel){{0, 128, 0, 0}});
    gst_util_set_object_arg(G_OBJECT(element), "interpolation", "trilinear");
    assert_grades(grey, (pixel){{0, 32, 0, 0}});
    g_object_set(element, "lut", NULL, NULL);
    assert_grades(orange, orange);
}
END_TEST

START_TEST(the_colorimetry_follows_the_look)
{
    set_format(GST_VIDEO_FORMAT_I420, "bt2100-hlg");
    for (int i = 0; i < 3; i++) {
        g_object_set(element, "lut", i == 1 ? "hlg-to-709" : "golden", NULL);
        ck_assert_int_eq(push((pixel){{0, 128, 128, 128}}, false), GST_FLOW_OK);
        const GstVideoInfo out = info_on(sink);
        ck_assert(gst_video_colorimetry_matches(&out.colorimetry, i == 1 ? "bt709" : "bt2100-hlg"));
    }
}
END_TEST

START_TEST(a_bad_file_stops_the_stream_until_it_is_replaced)
{
    const pixel red = {{0, 255, 0, 0}};
    g_object_set(element, "lut", "absent.cube", NULL);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(push(red, false), GST_FLOW_ERROR);
    assert_posted_error(GST_RESOURCE_ERROR_OPEN_READ, "absent.cube");
    g_object_set(element, "lut", "rotate.cube", NULL);
    assert_grades(red, (pixel){{0, 0, 0, 255}});
}
END_TEST

START_TEST(a_look_that_the_caps_rule_out_is_an_error)
{
    g_object_set(element, "lut", "slog3-to-709", NULL);
    set_format(GST_VIDEO_FORMAT_P010_10LE, "bt2100-pq");
    ck_assert_int_eq(push((pixel){{0, 128, 128, 128}}, false), GST_FLOW_ERROR);
    ck_assert_ptr_null(received);
    assert_posted_error(GST_RESOURCE_ERROR_SETTINGS, "takes slog3, but the caps say pq");
}
END_TEST

START_TEST(a_model_remembers_through_a_fade_and_forgets_at_a_seek)
{
    const pixel light = {{0, 130, 120, 110}}, dark = {{0, 117, 108, 99}};
    g_object_set(element, "lut", "auto", NULL);
    const int alone = grade(dark, true).codes[2];
    begin_segment();
    g_object_set(element, "strength", 0.2, NULL);
    grade(light, true);
    g_object_set(element, "strength", 1.0, NULL);
    ck_assert_int_lt(grade(dark, true).codes[2], alone - 1);
    begin_segment();
    ck_assert_int_eq(grade(dark, true).codes[2], alone);
}
END_TEST

void add_playing_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "playing");
    tcase_add_checked_fixture(tests, play, stop);
    tcase_add_test(tests, every_format_in_the_caps_is_read_rightly);
    tcase_add_test(tests, properties_change_between_frames);
    tcase_add_test(tests, the_colorimetry_follows_the_look);
    tcase_add_test(tests, a_bad_file_stops_the_stream_until_it_is_replaced);
    tcase_add_test(tests, a_look_that_the_caps_rule_out_is_an_error);
    tcase_add_test(tests, a_model_remembers_through_a_fade_and_forgets_at_a_seek);
}
