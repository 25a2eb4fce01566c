/* What HEIC and AVIF differ in: how one picture is coded. */
#ifndef APP_PHOTO_HEIF_CODEC_H
#define APP_PHOTO_HEIF_CODEC_H

#include "photo/codec/settings.h"
#include "photo/heif/items.h"
#include "render/picture.h"

/* Code points of ITU-T H.273. */
enum {
    MATRIX_IDENTITY = 0, /* the planes are G, B and R */
    MATRIX_BT709 = 1,
    MATRIX_BT601 = 6,
    MATRIX_YCGCO = 8,
    MATRIX_BT2020 = 9,
    MATRIX_FROM_PRIMARIES = 12
};

/* What an "nclx" property says. The coded picture may say it too. */
typedef struct code_points {
    int primaries, transfer, matrix;
    bool is_full_range;
} code_points;

typedef struct coding {
    int depth;    /* samples have two bytes if it is over 8 */
    bool is_grey; /* there is only one plane */
    lg_chroma chroma;
    code_points color;
    bool is_lossless;
} coding;

/* A view of the planes of one coded picture. */
typedef struct tile {
    coding coding;
    lg_image image;
} tile;

/* The tile is only lent. */
typedef bool tile_visitor(void *context, const tile *decoded, lg_error *error);

typedef struct heif_codec {
    const char *name, *item_type, *configuration_type; /* "HEVC", "hvc1" and "hvcC" */
    const char *brand, *extended_brand;  /* the second is for other than 8-bit 4:2:0 */
    const char *alpha_type, *depth_type; /* as "auxC" names them */
    int default_quality;
    lg_chroma default_chroma;
    bool has_limited_alpha;     /* otherwise alpha has the full range, whatever it says */
    bool reads_apple_gain_maps; /* whether the format's readers do */

    /* A picture beyond either limit is written as a grid of tiles. A tile has at least
     * `least_side`, and is then even too. */
    int most_side, tile_side, least_side;
    double most_pixels;
    /* Bytes that the library takes: for each pixel of a tile, and in any case. */
    double decoding_bytes, encoding_bytes, fixed_bytes;

    /* All but the colour, from the configuration and without decoding. */
    bool (*read_coding)(span configuration, coding *c);
    /* Whether the data of an item is whole, as far as shows without decoding. May be NULL. */
    bool (*is_whole)(span configuration, span data);

    /* Any thread may call these. The size is what the container says. */
    bool (*decode)(const item *it, int width, int height, int threads, tile_visitor *visit,
                   void *context, lg_error *error);
    /* Appends a file whose primary item is the coded picture. */
    bool (*encode)(const tile *t, int quality, int threads, buffer *file, lg_error *error);
} heif_codec;

#endif
