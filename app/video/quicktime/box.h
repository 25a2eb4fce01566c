/* The boxes of MP4 and QuickTime files. libavformat shows only some of them. */
#ifndef APP_VIDEO_QUICKTIME_BOX_H
#define APP_VIDEO_QUICKTIME_BOX_H

#include "base/box.h"

enum {
    LARGEST_MOVIE_HEADER = 1 << 30
};

/* The content of the movie's "trak" box with this ID, and the ID in such content. */
span box_track(span movie_header, int id);
int box_track_id(span track);

/* The boxes at the end of a video track's first sample description, such as "colr". */
span box_picture_extensions(span track);

void box_add(buffer *list, const char *type, span content);

/* Gives new content to the box at `path`, which is added if its parent lacks it. */
void box_set(buffer *list, const char *path, span content);

/* A box at the top of a file, by its offsets there. */
typedef struct file_box {
    uint8_t type[4];
    int64_t start, content, end;
} file_box;

/* Moves on to the box at b->end. False at the file's end, or where it is damaged. */
bool file_box_next(int descriptor, file_box *b);
bool file_read(int descriptor, int64_t offset, size_t size, buffer *to);

/* Appends a file's top-level boxes, other than its samples and padding. It stops quietly at any
 * damage, which is for the demuxer to judge. */
void load_movie_header(int descriptor, buffer *movie_header);

#endif
