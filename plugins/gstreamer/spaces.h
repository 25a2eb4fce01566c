/* Fits a look that states its colour spaces to a stream's colorimetry, as the command does. */
#ifndef GSTREAMER_SPACES_H
#define GSTREAMER_SPACES_H

#include <gst/video/video.h>

#include <lutgrade/color.h>

/* A space that the look does not state has a `kind` of 0. */
typedef struct look_spaces {
    lg_color_space takes, gives;
} look_spaces;

look_spaces spaces_of(const lg_look_notes *notes);

/* BT.709 if the caps name no space that the library knows. */
lg_color_space space_of_caps(const GstCaps *caps);

/* Whether the look ends in another space than it takes. */
gboolean spaces_convert(const look_spaces *s);

/* For a look that converts: new caps for its output, given those of its input. */
GstCaps *spaces_output_caps(const look_spaces *s, const GstCaps *input);

/* Makes the look to apply to values in `current`. One for SDR is wrapped in the way there and back.
 * One that cannot suit them is LG_ERROR_ARGUMENT. `error` must not be NULL. */
lg_status spaces_fit(const look_spaces *s, const lg_look *look, const lg_color_space *current,
                     lg_look **fitted, lg_error *error);

/* New caps that leave all of the colour open. */
GstCaps *caps_without_color(const GstCaps *caps);

#endif
