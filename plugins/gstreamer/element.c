/* The element `lutgrade`. Setting a property only records it. The streaming thread takes it up
 * between two frames, so each frame has one look, and failures reach the bus. */
#include <gst/video/gstvideofilter.h>

#include "common/grader.h"
#include "common/load.h"
#include "formats.h"
#include "spaces.h"

#define PACKAGE "lutgrade"

G_DECLARE_FINAL_TYPE(GstLutgrade, gst_lutgrade, GST, LUTGRADE, GstVideoFilter)

typedef struct settings {
    double strength;
    lg_interpolation interpolation;
    gboolean interlaced; /* of the frame, since a stream may mix both kinds */
} settings;

struct _GstLutgrade {
    GstVideoFilter parent;

    /* Under the object's lock. */
    char *lut;
    gboolean lut_is_new;
    settings wanted;
    look_spaces spaces; /* written only by the streaming thread */

    /* The streaming thread's. */
    lg_look *look; /* of one step, or NULL */
    lg_color_space space;
    grader grader;
    settings planned;
    gboolean plan_is_old;
    frame_order order;
};

G_DEFINE_TYPE(GstLutgrade, gst_lutgrade, GST_TYPE_VIDEO_FILTER)

enum {
    PROP_LUT = 1,
    PROP_STRENGTH,
    PROP_INTERPOLATION
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GstLutgrade *self = GST_LUTGRADE(object);
    GST_OBJECT_LOCK(self);
    switch (id) {
    case PROP_LUT:
        g_free(self->lut);
        self->lut = g_value_dup_string(value);
        self->lut_is_new = TRUE;
        break;
    case PROP_STRENGTH:
        self->wanted.strength = g_value_get_double(value);
        break;
    case PROP_INTERPOLATION:
        self->wanted.interpolation = g_value_get_enum(value);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
    GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GstLutgrade *self = GST_LUTGRADE(object);
    GST_OBJECT_LOCK(self);
    switch (id) {
    case PROP_LUT:
        g_value_set_string(value, self->lut);
        break;
    case PROP_STRENGTH:
        g_value_set_double(value, self->wanted.strength);
        break;
    case PROP_INTERPOLATION:
        g_value_set_enum(value, self->wanted.interpolation);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
    GST_OBJECT_UNLOCK(self);
}

static void post_warning(void *self, const char *message)
{
    g_autofree char *text = g_utf8_make_valid(message, -1);
    GST_ELEMENT_WARNING(self, RESOURCE, READ, ("%s", text), (NULL));
}

static void post_error(GstLutgrade *self, GstResourceError code, const lg_error *error)
{
    gst_element_message_full(GST_ELEMENT(self), GST_MESSAGE_ERROR, GST_RESOURCE_ERROR, code,
                             g_utf8_make_valid(error->message, -1), NULL, __FILE__, __func__,
                             __LINE__);
}

static void set_look(GstLutgrade *self, lg_look *look, const lg_look_notes *notes)
{
    lg_look_destroy(self->look);
    self->look = look;
    self->plan_is_old = TRUE;
    const gboolean converted = spaces_convert(&self->spaces);
    GST_OBJECT_LOCK(self);
    self->spaces = spaces_of(notes);
    GST_OBJECT_UNLOCK(self);
    if (converted || spaces_convert(&self->spaces))
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

/* A file that is bad stays new, so that no later frame passes with the look before it. */
static gboolean load_if_new(GstLutgrade *self)
{
    GST_OBJECT_LOCK(self);
    const gboolean is_new = self->lut_is_new;
    g_autofree char *name = is_new ? g_strdup(self->lut) : NULL;
    self->lut_is_new = FALSE;
    GST_OBJECT_UNLOCK(self);
    if (!is_new)
        return TRUE;

    const lg_read_options options = {sizeof options, post_warning, .opaque = self};
    lg_look *look = NULL;
    lg_look_notes notes = {0};
    lg_error error;
    if (!name || !*name || load_look(name, &options, &look, &notes, &error) == LG_OK) {
        set_look(self, look, &notes);
        return TRUE;
    }
    GST_OBJECT_LOCK(self);
    self->lut_is_new = TRUE;
    GST_OBJECT_UNLOCK(self);
    post_error(self,
               error.status == LG_ERROR_FILE ? GST_RESOURCE_ERROR_OPEN_READ
                                             : GST_RESOURCE_ERROR_READ,
               &error);
    return FALSE;
}

static gboolean start(GstBaseTransform *base)
{
    return load_if_new(GST_LUTGRADE(base));
}

static gboolean stop(GstBaseTransform *base)
{
    GstLutgrade *self = GST_LUTGRADE(base);
    grader_clear(&self->grader);
    g_clear_pointer(&self->look, lg_look_destroy);
    GST_OBJECT_LOCK(self);
    self->lut_is_new = TRUE;
    GST_OBJECT_UNLOCK(self);
    return TRUE;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    GstLutgrade *self = GST_LUTGRADE(base);
    GST_OBJECT_LOCK(self);
    const look_spaces spaces = self->spaces;
    GST_OBJECT_UNLOCK(self);
    g_autoptr(GstCaps) other = !spaces_convert(&spaces)    ? gst_caps_ref(caps)
                               : direction == GST_PAD_SINK ? spaces_output_caps(&spaces, caps)
                                                           : caps_without_color(caps);
    return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST)
                  : gst_caps_ref(other);
}

static gboolean set_info(GstVideoFilter *filter, GstCaps *in_caps, GstVideoInfo *in,
                         GstCaps *out_caps, GstVideoInfo *out)
{
    (void)in, (void)out_caps, (void)out;
    GstLutgrade *self = GST_LUTGRADE(filter);
    self->space = space_of_caps(in_caps);
    self->plan_is_old = TRUE;
    return TRUE;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT)
        GST_LUTGRADE(base)->order = FRAME_AFTER_SEEK;
    return GST_BASE_TRANSFORM_CLASS(gst_lutgrade_parent_class)->sink_event(base, event);
}

/* The parent class negotiates here, so a new look's space must be known first. */
static GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean discont, GstBuffer *in)
{
    if (!load_if_new(GST_LUTGRADE(base))) {
        gst_buffer_unref(in);
        return GST_FLOW_ERROR;
    }
    return GST_BASE_TRANSFORM_CLASS(gst_lutgrade_parent_class)
        ->submit_input_buffer(base, discont, in);
}

static void before_transform(GstBaseTransform *base, GstBuffer *in)
{
    const GstClockTime time =
        gst_segment_to_stream_time(&base->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(in));
    if (GST_CLOCK_TIME_IS_VALID(time))
        gst_object_sync_values(GST_OBJECT(base), time);
}

static lg_status replan(GstLutgrade *self, settings wanted, lg_error *error)
{
    const GstVideoFilter *filter = GST_VIDEO_FILTER(self);
    const lg_format in = format_of(&filter->in_info, wanted.interlaced),
                    out = format_of(&filter->out_info, wanted.interlaced);
    lg_look *fitted = NULL;
    lg_status status = lg_look_set_strength(self->look, 0, (float)wanted.strength, error);
    if (status == LG_OK)
        status = spaces_fit(&self->spaces, self->look, &self->space, &fitted, error);
    if (status == LG_OK)
        status = grader_set(&self->grader, fitted, &in, &out, wanted.interpolation, error);
    lg_look_destroy(fitted);
    self->planned = wanted;
    self->plan_is_old = status != LG_OK;
    return status;
}

static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
    GstLutgrade *self = GST_LUTGRADE(filter);
    if (!self->look)
        return gst_video_frame_copy(out, in) ? GST_FLOW_OK : GST_FLOW_ERROR;
    GST_OBJECT_LOCK(self);
    settings wanted = self->wanted;
    GST_OBJECT_UNLOCK(self);
    wanted.interlaced = GST_VIDEO_FRAME_IS_INTERLACED(in);
    const gboolean changed = self->plan_is_old || wanted.strength != self->planned.strength ||
                             wanted.interpolation != self->planned.interpolation ||
                             wanted.interlaced != self->planned.interlaced;

    const lg_image from = image_of(in), to = image_of(out);
    lg_error error;
    if ((changed && replan(self, wanted, &error) != LG_OK) ||
        grader_run(&self->grader, self->order, &from, &to, &error) != LG_OK) {
        post_error(self, GST_RESOURCE_ERROR_SETTINGS, &error);
        return GST_FLOW_ERROR;
    }
    self->order = FRAME_NEXT;
    return GST_FLOW_OK;
}

static void finalize(GObject *object)
{
    g_free(GST_LUTGRADE(object)->lut);
    G_OBJECT_CLASS(gst_lutgrade_parent_class)->finalize(object);
}

static void install_properties(GObjectClass *object)
{
    static const GEnumValue interpolations[] = {
        {LG_INTERPOLATION_TETRAHEDRAL, "Tetrahedral", "tetrahedral"},
        {LG_INTERPOLATION_TRILINEAR, "Trilinear", "trilinear"},
        {0, NULL, NULL}};
    const GType interpolation = g_enum_register_static("GstLutgradeInterpolation", interpolations);
    const GParamFlags flags =
        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
    object->set_property = set_property;
    object->get_property = get_property;
    g_object_class_install_property(
        object, PROP_LUT,
        g_param_spec_string("lut", "LUT", "A LUT or a model, or the name of a built-in one", NULL,
                            flags));
    g_object_class_install_property(object, PROP_STRENGTH,
                                    g_param_spec_double("strength", "Strength",
                                                        "How much of the look to apply", 0, 1, 1,
                                                        flags | GST_PARAM_CONTROLLABLE));
    g_object_class_install_property(
        object, PROP_INTERPOLATION,
        g_param_spec_enum("interpolation", "Interpolation", "How a 3D table is read between nodes",
                          interpolation, LG_INTERPOLATION_TETRAHEDRAL, flags));
}

static void gst_lutgrade_class_init(GstLutgradeClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    install_properties(G_OBJECT_CLASS(klass));

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(
        element, "lutgrade", "Filter/Effect/Video",
        "Grades colour with a lookup table, or a model that adapts to the picture",
        "The lutgrade authors");
    g_autoptr(GstCaps) caps = supported_caps();
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

    GstBaseTransformClass *base = GST_BASE_TRANSFORM_CLASS(klass);
    base->start = start;
    base->stop = stop;
    base->transform_caps = transform_caps;
    base->sink_event = sink_event;
    base->submit_input_buffer = submit_input_buffer;
    base->before_transform = before_transform;
    GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
    GST_VIDEO_FILTER_CLASS(klass)->transform_frame = transform_frame;
}

static void gst_lutgrade_init(GstLutgrade *self)
{
    self->wanted.strength = 1;
}

static gboolean register_element(GstPlugin *plugin)
{
    return gst_element_register(plugin, "lutgrade", GST_RANK_NONE, gst_lutgrade_get_type());
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, lutgrade,
                  "Colour grading with lookup tables", register_element, VERSION, "MIT/X11",
                  PACKAGE, "Unknown package origin")
