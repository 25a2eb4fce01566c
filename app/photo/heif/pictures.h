/* Between a picture and the items that store it: one coded picture or a grid of them, and the same
 * again for alpha. Tiles are coded side by side, and memory goes by the tile. */
#ifndef APP_PHOTO_HEIF_PICTURES_H
#define APP_PHOTO_HEIF_PICTURES_H

#include "photo/codec/still.h"
#include "photo/heif/codec.h"

typedef struct decoded_item {
    picture picture; /* cropped, with its orientation */
    coding coding;
    span icc;
    double working_bytes; /* that decoding takes besides the picture */
} decoded_item;

/* Free the picture even after a failure. */
bool decode_item(const heif_codec *codec, const item_list *list, const item *it, decode_options how,
                 decoded_item *result, lg_error *error);

/* The type in its "auxC", without the terminator. */
span item_auxiliary_type(const item *it);
bool item_is_alpha(const item *it);

typedef struct item_settings {
    coding coding; /* planes are written as they are, whatever this says of sampling and matrix */
    int quality;
    int orientation;
    span icc;
    span auxiliary_type; /* if it is a map that needs one */
    bool is_hidden;
    const item *extras; /* has further properties for it; may be NULL */
    run *run;           /* lends its threads; may be NULL */
} item_settings;

/* Adds the items, and sets the id of the one that stands for the picture. */
bool encode_item(const heif_codec *codec, const picture *p, const item_settings *how,
                 item_list *list, uint32_t *id, lg_error *error);

/* What encode_item takes besides the picture and the result. */
double encoding_bytes(const heif_codec *codec, const lg_image *size, int threads);

/* Adds an "nclx" property. */
void item_add_code_points(item_list *list, item *it, const code_points *color);

/* Appends "ftyp". */
void write_brands(const char *major, bool has_tone_map, buffer *file);

/* Calls `body` for each index until one fails, on the run's threads if there is a run. */
typedef bool tile_task(void *context, int index, lg_error *error);
bool for_each_tile(run *r, int count, tile_task *body, void *context, lg_error *error);

#endif
