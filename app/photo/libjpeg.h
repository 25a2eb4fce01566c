/* libjpeg, with its errors turned into a jump and a message. */
#ifndef APP_PHOTO_LIBJPEG_H
#define APP_PHOTO_LIBJPEG_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "photo/still.h"

typedef struct jpeg_trap {
    struct jpeg_error_mgr manager; /* first, so that libjpeg's pointer leads here */
    jmp_buf jump;
    const char *action; /* begins the message */
    lg_error *error;
    bool skipped_bytes;
} jpeg_trap;

/* Warnings of damage, after which libjpeg would make up pixels, jump too. */
struct jpeg_error_mgr *jpeg_trap_set(jpeg_trap *trap, const char *action, lg_error *error);

/* One row of blocks of each plane, as libjpeg's raw interface takes it. */
typedef struct block_row {
    JSAMPROW rows[3][2 * DCTSIZE];
    JSAMPARRAY planes[3];
    int height;
} block_row;

/* Points at the rows from `top` on, padding included. */
void block_row_at(block_row *b, const picture *p, int top);

#endif
