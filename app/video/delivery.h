/* Everything about the output, decided before any encoding starts. */
#ifndef APP_VIDEO_DELIVERY_H
#define APP_VIDEO_DELIVERY_H

#include "video/encoder.h"
#include "video/track.h"

typedef struct delivery {
    job *job;
    const source *source;
    const container *container;
    encoder encoder;
    track *tracks; /* one for each of the source's */
    int track_count;
} delivery;

/* Opens the encoders, and warns of all that will not be kept. Needs delivery_close even after a
 * failure. */
bool delivery_plan(delivery *d, const source *s, const container *c);
void delivery_close(delivery *d);

/* The first half of planning: opens the first encoder that suits the source and the container. */
bool choose_encoder(delivery *d, const color *in);
void warn_of_picture_losses(const delivery *d);

/* A track in words, such as "audio" and "aac". */
typedef struct track_label {
    const char *kind;
    char codec[AV_FOURCC_MAX_STRING_SIZE];
} track_label;
track_label label_track(const AVStream *stream);

/* Whether --codec takes this name. */
bool codec_is_known(const char *name);

#endif
