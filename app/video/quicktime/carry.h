/* The boxes of an MP4 or QuickTime source that libavformat never shows, such as XMP and a camera's
 * own data. Those that are still true are copied into an output of the same family. */
#ifndef APP_VIDEO_QUICKTIME_CARRY_H
#define APP_VIDEO_QUICKTIME_CARRY_H

#include "video/quicktime/box.h"

typedef struct carried_track {
    int source_id, output_id;
    bool is_graded;
    bool is_data; /* it was muxed under a stand-in's description, and gets its own back */
} carried_track;

typedef struct carry {
    span movie_header; /* the source's */
    bool keeps_space;  /* so the boxes that describe its colours still hold */
    const carried_track *tracks;
    int track_count;
    bool is_cropped;   /* its aperture has been cut out of the pixels */
    bool only_picture; /* only boxes that describe that are wanted: any other may state a place */
} carry;

/* At least as many bytes as the output's "moov" box will grow by. 0 if there is nothing to carry.
 */
size_t carry_growth(const carry *c);

/* The parts in words, such as "XMP, camera data (CNTH)". Empty if there are none. */
void carry_describe(const carry *c, char *text, size_t size);

/* Replaces the content of an output's "moov" box. */
void carry_into_movie(const carry *c, buffer *movie);

/* Appends the boxes that belong at the top of the file. */
void carry_into_file(const carry *c, buffer *boxes);

#endif
