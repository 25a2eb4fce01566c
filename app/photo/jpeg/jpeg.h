/* JPEG, through libjpeg-turbo. */
#ifndef APP_PHOTO_JPEG_JPEG_H
#define APP_PHOTO_JPEG_JPEG_H

#include "photo/codec/still.h"

/* A JPEG's storage.params. */
typedef struct jpeg_params {
    size_t size;            /* of the file, up to the end of its main picture */
    bool sequential;        /* one pass of Huffman codes, which hardware can decode */
    int quality;            /* if not 0, it replaces the tables */
    unsigned tables[3][64]; /* quantizers for Y', Cb and Cr, row by row; zeros if unknown */
    int across[3], down[3]; /* sampling factors */
} jpeg_params;

extern const photo_format jpeg_format;
extern const struct transcoder nvjpeg_transcoder; /* only if LG_HAVE_NVJPEG */

bool jpeg_decode(still *s, span file, decode_options how, lg_error *error);
bool jpeg_encode(still *s, buffer *file, lg_error *error);

/* The picture alone, without metadata. Overwrites the padding of Y'CbCr planes. */
bool jpeg_compress(const picture *p, const storage *how, buffer *out, lg_error *error);

/* 1 to 100: the quality that was asked for, or libjpeg's nearest to the source's tables. */
int jpeg_estimate_quality(const jpeg_params *params);

#endif
