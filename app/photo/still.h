/* A picture file in memory: its pixels, how they were stored, and everything else in it. */
#ifndef APP_PHOTO_STILL_H
#define APP_PHOTO_STILL_H

#include "photo/metadata.h"
#include "photo/picture_file.h"
#include "photo/pixels.h"

/* How pixels were stored, and so how they will be again. Zeros mean the defaults. */
typedef struct storage {
    enum {
        MODEL_RGB,
        MODEL_GREY, /* in memory it is RGB all the same, as are the others */
        MODEL_PALETTE,
        MODEL_CMYK
    } model;
    int depth;
    const char *coding; /* in words */
    bool progressive;   /* or interlaced */
    struct {
        size_t size;            /* of the main picture in its file */
        bool sequential;        /* with Huffman codes, as hardware takes it */
        int quality;            /* if not 0, it stands in for the tables */
        unsigned tables[3][64]; /* quantizers for Y', Cb and Cr, row by row */
        int across[3], down[3]; /* sampling factors */
    } jpeg;
    struct {
        int compression;
        bool alpha_is_unspecified;
    } tiff;
} storage;

typedef struct still {
    picture_type type;
    picture picture;
    storage storage;
    metadata metadata;
    losses lost;
} still;

typedef struct reading {
    bool header_only;  /* the size and format but no pixels; of a PNG, no metadata either */
    bool keeps_planes; /* a JPEG's own Y'CbCr, where the library has a layout for it */
    int least_side;    /* see picture_read */
} reading;

/* Messages do not name the file. The still is to be freed whether this succeeds or not. */
bool still_decode(still *s, span file, reading how, lg_error *error);
void still_free(still *s);

/* The nearest to `format` that a file of this type holds. */
lg_format storable_format(picture_type type, const lg_format *format);

/* Appends a file of s->type. The pixels must have a storable format, and be neutral for MODEL_GREY.
 */
bool still_encode(still *s, buffer *file, lg_error *error);

const char *picture_type_name(picture_type type);

/* For the codecs: sets the size, and makes room for the pixels unless only the header is wanted. */
bool still_begin_pixels(still *s, lg_format format, uint64_t width, uint64_t height, reading how,
                        lg_error *error);

typedef bool still_decoder(still *s, span file, reading how, lg_error *error);
typedef bool still_encoder(still *s, buffer *file, lg_error *error);
still_decoder decode_jpeg, decode_png, decode_tiff;
still_encoder encode_jpeg, encode_png, encode_tiff;

/* The picture alone, with none of the metadata. Y'CbCr planes have their padding filled in. */
bool compress_jpeg(const picture *p, const storage *how, buffer *out, lg_error *error);

/* 1 to 100: the one asked for, or the one whose table in libjpeg is nearest to that of the source.
 */
int estimate_jpeg_quality(const storage *how);

#endif
