/* What the decoder and the encoder share in their use of libjpeg. */
#ifndef APP_PHOTO_JPEG_LIBJPEG_H
#define APP_PHOTO_JPEG_LIBJPEG_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "photo/jpeg/jpeg.h"

typedef struct jpeg_errors {
    struct jpeg_error_mgr manager; /* first, so that libjpeg's pointer can be cast */
    jmp_buf jump;
    const char *action; /* begins the message */
    lg_error *error;
    bool lacks_end_marker; /* as the caller knows, so that is no damage */
    bool skipped_bytes;    /* after a scan, and they were not padding */
} jpeg_errors;

/* Makes libjpeg set `error` and longjmp to errors->jump on an error, and also on a warning of
 * damage, after which it would make up pixels. */
struct jpeg_error_mgr *jpeg_errors_init(jpeg_errors *errors, const char *action, lg_error *error);

/* One row of blocks of each plane, as libjpeg's raw interface takes it. */
typedef struct block_row {
    JSAMPROW rows[3][2 * DCTSIZE];
    JSAMPARRAY planes[3];
    int height;
} block_row;

/* Points at the rows from `top` on, padding included. */
void block_row_at(block_row *b, const picture *p, int top);

#endif
