/* Opens libtiff on bytes in memory, and captures its messages. */
#ifndef APP_PHOTO_TIFF_LIBTIFF_H
#define APP_PHOTO_TIFF_LIBTIFF_H

#include <tiffio.h>

#include "base/bytes.h"

typedef struct tiff_stream {
    span in;
    buffer *out; /* in place of `in`, for writing */
    uint64_t position;
    char first_error[256]; /* a decoder may report one, make pixels up and succeed */
    bool ran_out_of_memory;
} tiff_stream;

/* `mode` is TIFFOpen's. The stream must outlast the handle. */
TIFF *tiff_stream_open(tiff_stream *stream, const char *mode);

#endif
