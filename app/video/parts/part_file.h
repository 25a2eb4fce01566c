/* A part is the encoded picture of a stretch of a clip: a part_header, and then each packet as the
 * encoder gave it. No container holds every codec's packets with their side data unchanged.
 *
 * A part is needed only until its clip is whole. One in any other form is simply graded again. */
#ifndef APP_VIDEO_PARTS_PART_FILE_H
#define APP_VIDEO_PARTS_PART_FILE_H

#include <stdio.h>

#include "video/frame/compare.h"

enum {
    MOST_REORDERING = 64 /* frames */
};

/* A frame's time before the encode stage and after it. Zeros until a clip's first frame. */
typedef struct frame_times {
    int64_t graded, encoded;
} frame_times;

/* Stored as it lies in memory. */
typedef struct part_header {
    uint64_t magic;
    uint64_t stream; /* a hash of what all parts must share to be one track */
    int64_t frames;  /* that were graded */
    int64_t packets, bytes;
    int64_t reordering; /* how many packets are decoded before the first is shown */
    /* The clip's latest frame when the part began and when it ended, which show that parts meet. */
    frame_times before, last;
    thumbnail first; /* of the clip's first frame, if that is in this part */
    uint64_t header_hash;
} part_header;

typedef struct part_file {
    FILE *file; /* the caller's, and at its start to begin with */
    part_header header;
    int64_t packets, bytes, first_pts;
    uint64_t hash; /* of the packets so far */
} part_file;

/* These leave the reason in errno. Before the end, the caller fills in what the packets do not
 * tell of the header. */
bool part_file_begin(part_file *p, FILE *file);
bool part_file_write(part_file *p, const AVPacket *packet);
bool part_file_end(part_file *p);

/* False unless its header is sound and the file has the length that it states. */
bool part_file_open(part_file *p, FILE *file);

/* AVERROR_EOF follows the last packet, and AVERROR_INVALIDDATA means damage.
 */
int part_file_read(part_file *p, AVPacket *packet);

#endif
