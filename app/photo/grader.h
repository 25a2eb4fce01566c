/* The private side of photo.h. */
#ifndef APP_PHOTO_GRADER_H
#define APP_PHOTO_GRADER_H

#include "photo/codec/transcoder.h"
#include "photo/photo.h"

struct photo_grader {
    run *run;
    const photo_settings *settings;
    clip_grader *grade_clip;

    bool uses_gpu;
    char gpu_name[DEVICE_NAME_BYTES];
    renderer_pool renderers;
    const photo_format *transcoded; /* the format whose transcoder is open, or NULL */
    void *transcoder_state;
};

/* How to decode a file for grading, given the output's format or NULL. */
decode_options decoding_for(span file, const photo_format *output, const photo_settings *settings,
                            run *r);

/* Sets what an input must know of its output, whose pixels are `stored`. `source` may be NULL. */
void describe_output_to_look(look_input *input, const look_settings *settings,
                             const photo_format *source, const photo_format *output,
                             const lg_format *stored);

/* Gives a decoded still the output's format, unless that is NULL, and the user's settings. The
 * pixels are left alone. */
bool prepare_output(still *s, const resolved_look *look, const photo_format *output,
                    const photo_settings *settings, lg_error *error);

/* Resolves the job's look for a still that is to be written in `output`, or in its own format if
 * that is NULL. Fails the job. Free the look even then. */
bool resolve_for_still(job *j, const still *s, const photo_format *output, resolved_look *look);

#endif
