/* A photo in memory: its pixels, how they were stored, and everything else in its file. */
#ifndef APP_PHOTO_CODEC_STILL_H
#define APP_PHOTO_CODEC_STILL_H

#include "photo/codec/format.h"
#include "photo/codec/pixels.h"
#include "photo/metadata/metadata.h"
#include "run/run.h"

#define IS_AN_ANIMATION "it is an animation, whose frames would be lost"

/* How the source stored its pixels, which the encoder follows. Zeros mean the defaults. */
typedef struct storage {
    enum {
        MODEL_RGB,
        MODEL_GREY,
        MODEL_PALETTE,
        MODEL_CMYK,
        MODEL_LAB
    } model; /* in the file; decoders expand them all to RGB */
    int depth;
    int sampling; /* as in photo_settings, if it is Y'CbCr from another format than JPEG */
    int quality;  /* as in photo_settings */
    bool is_lossless;
    double working_bytes; /* that its decoder takes besides the file and the picture */
    const char *coding;   /* in words, for `info` */
    bool progressive;     /* or interlaced */
    bool alpha_is_data;   /* the fourth channel is not transparency */
    void *params;         /* private to the format, such as a JPEG's quantizers; starts as zeros */
} storage;

typedef struct still {
    const photo_format *format;
    picture picture;
    /* If a TIFF has more samples than the picture takes, these are all that follow the colour, any
     * alpha among them. They are interleaved, and of the picture's type. */
    buffer extra_samples;
    int extra_channels;
    buffer source; /* an EXR's whole file, if its encoder is to copy channels from it */
    storage storage;
    metadata metadata;
    losses lost;
    run *run; /* lends its threads to the codecs; may be NULL */
} still;

typedef struct decode_options {
    /* Allocate and decode no pixels. Metadata that follows them may then be missing. */
    bool header_only;
    bool keep_planes; /* the file's own Y'CbCr is welcome in place of RGB */
    /* It will be written in its own format and size, so an EXR need not be made as it is shown. */
    bool keeps_layout;
    int least_side; /* see picture_read */
    run *run;
} decode_options;

/* Also sets the picture's orientation and colour space. Free the still even after a failure. */
bool still_decode(still *s, const photo_format *format, span file, decode_options how,
                  lg_error *error);
void still_free(still *s);

/* For decoders: checks and sets the size, and allocates pixels unless only the header is wanted. */
bool still_create_picture(still *s, lg_format format, uint64_t width, uint64_t height,
                          decode_options how, lg_error *error);

/* A change of format drops the parameters, and all that only the old one has a place for. */
bool still_set_format(still *s, const photo_format *format, lg_error *error);

/* For encoders: the user's quality, or lossless if the source was, or else `usual`. */
int chosen_quality(const storage *how, int usual);

/* For encoders of formats that have no place for IPTC or for texts. */
void note_loss_of_texts(still *s);

/* The nearest to `pixels` that the format can store. Y'CbCr planes keep their sampling. */
lg_format storable_pixels(const photo_format *format, const lg_format *pixels);

/* Lays a graded picture of 8-bit RGBA on white, or what was erased would come back. */
bool still_flatten(still *s, lg_error *error);

/* Appends a file. The pixels must be storable, and neutral for MODEL_GREY. */
bool still_encode(still *s, buffer *file, lg_error *error);

#endif
