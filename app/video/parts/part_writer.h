/* Stands before the encode stage, and stores what that makes as a range of parts. The codec starts
 * afresh for each, while the clock and all the earlier stages run on. */
#ifndef APP_VIDEO_PARTS_PART_WRITER_H
#define APP_VIDEO_PARTS_PART_WRITER_H

#include "video/parts/part_store.h"

typedef struct part_writer {
    const part_store *store;
    encoder *encoder;
    part_range left; /* its first is being written */
    frame_times last;
    char *path;
    destination to;
    temp_output out;
    part_file part; /* has a file only while a part is open */
} part_writer;

/* Takes over the encoder's packets. Close it even after it has failed the job. */
bool part_writer_open(part_writer *w, const part_store *store, encoder *e, part_range range);
void part_writer_close(part_writer *w);

/* As encoder_put. Frames before the range are pre-roll, and are not encoded. False once no more
 * are wanted, because the range is stored or the job has failed. */
bool part_writer_put(part_writer *w, clip_frame *frame);

#endif
