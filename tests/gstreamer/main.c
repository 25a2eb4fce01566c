/* The GStreamer element, in gst-launch-1.0 and in a program's own pipeline. */
#include <stdlib.h>

#include "gstreamer/cases.h"

Suite *make_suite(void)
{
    setenv("GST_PLUGIN_PATH", PLUGINS, 1);
    setenv("GST_REGISTRY", PLUGINS "/registry.bin", 1);
    Suite *suite = suite_create("gstreamer");
    add_launch_tests(suite);
    add_playing_tests(suite);
    return suite;
}
