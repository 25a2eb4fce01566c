/* The end of the pipeline: encodes frames, and writes them with the other tracks' packets. */
#ifndef APP_VIDEO_WRITER_H
#define APP_VIDEO_WRITER_H

#include "video/delivery.h"

typedef struct writer {
    delivery *delivery;
    AVFormatContext *format;
    AVPacket *encoded;
    AVFrame *shown;    /* the last frame, where a gap would have to be filled with it */
    bool write_failed; /* as opposed to a codec failing */
} writer;

/* All fail the task. `path` is NULL for stdout. Needs writer_close even after a failure. */
bool writer_open(writer *w, delivery *d, const char *path);
bool writer_put_frame(writer *w, AVFrame *frame);
bool writer_put_packet(writer *w, AVPacket *packet);

/* Drains the encoders, and completes and closes the file. */
bool writer_finish(writer *w);
void writer_close(writer *w);

#endif
