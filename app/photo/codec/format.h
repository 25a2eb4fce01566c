/* What a photo format provides. Each has a folder, and a row in photo/formats.c. */
#ifndef APP_PHOTO_CODEC_FORMAT_H
#define APP_PHOTO_CODEC_FORMAT_H

#include <lutgrade/lutgrade.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/json.h"
#include "photo/codec/settings.h"

/* See still.h, which code outside photo/ has no need of. */
struct still;
struct storage;
struct decode_options;

/* What a format can store. */
enum {
    STORES_U8 = 1 << 0,
    STORES_U16 = 1 << 1,
    STORES_F16 = 1 << 2,
    STORES_F32 = 1 << 3,
    STORES_LOSSLESSLY = 1 << 4,
    STORES_ALPHA = 1 << 5,
    STORES_PREMULTIPLIED = 1 << 6,
    STORES_DATA_CHANNEL = 1 << 7, /* a fourth channel that is not transparency */
    STORES_HDR_TAGS = 1 << 8,
    STORES_EXIF_THUMBNAIL = 1 << 9,
    STORES_EXTENDED_XMP = 1 << 10, /* otherwise it is merged into the main packet */
    STORES_MAPS = 1 << 11,         /* gain maps, depth maps and mattes; and a motion clip */
    STORES_FRAMES = 1 << 12,       /* a file may be an animation, which FFmpeg may read as a clip */
    STORES_JPEG_PLANES = 1 << 13,  /* Y'CbCr planes from any format, once they are as a JPEG's */
    STORES_LINEAR_LIGHT = 1 << 14  /* premultiplied, and readers expect nothing else */
};

typedef struct photo_format {
    const char *name, *noun;     /* "JPEG" and "a JPEG" */
    const char *extensions[5];   /* without the dot, the usual one first; ends with NULL */
    const char *missing_library; /* if set, this build can only recognise the format */
    unsigned stores;
    bool used_by_raw;   /* camera raw files begin with the same bytes */
    bool is_plate;      /* a format of film and effects, whose values LUTs get as they are stored */
    size_t params_size; /* of storage.params */

    /* `head` is the file, or at least its first PHOTO_HEAD_BYTES. */
    bool (*recognize)(span head);
    /* Fills in the picture, the storage and the metadata. Messages do not name the file. */
    bool (*decode)(struct still *s, span file, struct decode_options how, lg_error *error);
    /* Appends a whole file. */
    bool (*encode)(struct still *s, buffer *file, lg_error *error);

    /* The rest is optional. */
    const char *media_type; /* of a format that describes itself in its XMP */
    const void *codec;      /* for functions that several formats share */
    /* Turns the maps in metadata.native into attachments, for another format. */
    bool (*attach_maps)(struct still *s, lg_error *error);
    /* What its encoder takes besides the pixels and the file. `quality` is as in the settings. */
    double (*encoding_bytes)(const struct photo_format *format, const struct still *source,
                             int quality);
    /* The bits that it writes of storable pixels, if not all. */
    int (*stored_depth)(const lg_format *pixels, int source_depth);
    void (*apply_settings)(struct storage *how, const photo_settings *settings);
    /* Removes a set of STRIP_ bits from metadata.native. */
    void (*strip_native)(buffer *native, unsigned what);
    void (*describe)(const struct storage *how,
                     cJSON *info);         /* adds its own keys for `lutgrade info` */
    const char *cpu_library, *gpu_library; /* of a format with a transcoder */
    const struct transcoder *transcoder;   /* NULL in a build without gpu_library */
} photo_format;

enum {
    PHOTO_HEAD_BYTES = 1024
};

static inline bool format_stores(const photo_format *format, unsigned features)
{
    return format && (format->stores & features) == features;
}

/* Fails for a format that this build lacks. Accepts NULL. */
bool format_is_built(const photo_format *format, lg_error *error);

#endif
