/* The part of a photo_format that HEIC and AVIF share. */
#ifndef APP_PHOTO_HEIF_HEIF_H
#define APP_PHOTO_HEIF_HEIF_H

#include "photo/codec/still.h"
#include "photo/heif/codec.h"

/* Its storage.params. Its metadata.native is a HEIF file too: see maps.h. */
typedef struct heif_params {
    int sampling; /* as in photo_settings; 0 for the codec's default */
} heif_params;

#define HEIF_FORMAT(heif_codec)                                                                 \
    .stores = STORES_U8 | STORES_U16 | STORES_ALPHA | STORES_HDR_TAGS | STORES_EXIF_THUMBNAIL | \
              STORES_MAPS | STORES_FRAMES,                                                      \
    .params_size = sizeof(heif_params), .codec = (heif_codec), .decode = heif_decode,           \
    .encode = heif_encode, .apply_settings = heif_apply_settings, .strip_native = heif_strip,   \
    .stored_depth = heif_depth, .attach_maps = heif_attach_maps,                                \
    .encoding_bytes = heif_encoding_bytes, .describe = heif_describe

/* Whether the major brand is one that names no codec, and whether any brand begins like this. */
bool heif_has_plain_brand(span head);
bool heif_lists_brand(span head, const char *start);

bool heif_decode(still *s, span file, decode_options how, lg_error *error);
bool heif_encode(still *s, buffer *file, lg_error *error);
void heif_apply_settings(storage *how, const photo_settings *settings);
void heif_describe(const storage *how, cJSON *info);
double heif_encoding_bytes(const photo_format *format, const still *source, int quality);
int heif_depth(const lg_format *pixels, int source_depth);
void heif_strip(buffer *native, unsigned what);
bool heif_attach_maps(still *s, lg_error *error);

#endif
