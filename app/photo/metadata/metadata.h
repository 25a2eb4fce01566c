/* Everything in a photo besides its pixels, in a form that does not depend on its format. */
#ifndef APP_PHOTO_METADATA_METADATA_H
#define APP_PHOTO_METADATA_METADATA_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/timecode.h"
#include "color/icc_build.h"

enum {
    LARGEST_METADATA = 64 << 20, /* bytes in all, unpacked */
    MOST_LOSSES = 16
};

/* Warnings about what could not be kept. */
typedef struct losses {
    int count;
    char messages[MOST_LOSSES][160];
} losses;

#define LOSS_OF_DAMAGED_METADATA "some of its metadata is damaged, and is dropped"
#define LOSS_OF_DAMAGED_PICTURES \
    "it lists further pictures that are missing or damaged, and are dropped"
#define LOSS_OF_DAMAGED_GAIN_MAP "its HDR gain map is missing or damaged, so the result is SDR"
#define LOSS_OF_PREVIEW "a preview in it could not be graded, and is dropped"
#define LOSS_OF_UNKNOWN_DATA \
    "it has unknown data that may be true only of the ungraded picture, and is dropped"

/* Ignores a repeat. */
PRINTF_LIKE(2) void note_loss(losses *l, const char *format, ...);

/* What a file says of its colours outside its ICC profile and EXIF. All zeros if nothing. */
typedef struct color_tags {
    color_space space; /* if set, the format has its own way to say, and the rest is unused */
    bool is_srgb, has_code_points, has_chromaticities;
    bool is_replaced;        /* these are not what metadata.native says, which no longer holds */
    int primaries, transfer; /* see color/space.h */
    bool is_nclx;            /* they are HEIF's, and not PNG's cICP */
    bool is_narrow_range;
    chromaticities chromaticities;
    double gamma;
    const char *profile_name; /* for a profile made from the chromaticities and the gamma */
} color_tags;

/* Something whole that follows a JPEG's picture; see jpeg/trailer.h. */
typedef struct attachment {
    enum attachment_kind {
        ATTACHED_DATA,
        ATTACHED_PREVIEW,  /* a JPEG */
        ATTACHED_GAIN_MAP, /* a JPEG, which says in its own metadata how it is applied */
        ATTACHED_MAP,      /* a JPEG whose XMP says that it is a depth map or a matte */
        ATTACHED_PICTURE,  /* any other JPEG, such as a second eye */
        ATTACHED_CLIP      /* an MP4 or QuickTime file */
    } kind;
    bool is_indexed;     /* by a JPEG's MPF segment */
    uint32_t index_type; /* what that calls it */
    buffer label;        /* what comes before it, if it is one of Samsung's records */
    buffer content;
} attachment;

typedef struct metadata {
    buffer exif; /* from its TIFF header on */
    buffer xmp, extended_xmp;
    buffer resources; /* Photoshop's, with the IPTC record among them */
    buffer icc;
    buffer texts;         /* see text_next */
    buffer native;        /* what only the source's format can store, in that format's own syntax */
    buffer picture_index; /* that segment, from its TIFF header on; empty if it is out of date */
    buffer attachments;   /* an array of attachment */
    uint32_t samsung_version;
    bool has_gain_map;    /* attached, or in `native` */
    bool has_native_maps; /* depth maps or mattes */
    color_tags color;
    double dpi[2];            /* 0 if not given */
    double pixel_aspect;      /* of a plate; 0 if not given */
    packed_timecode timecode; /* likewise */
} metadata;

bool metadata_ran_out_of_memory(const metadata *m);
void metadata_free(metadata *m);

/* Refuses `size` bytes of metadata if they pass the limit. */
bool check_metadata_size(size_t size, lg_error *error);
bool metadata_check_limits(const metadata *m, lg_error *error);

/* Of both packets; see xmp_erase. */
unsigned metadata_erase_xmp(metadata *m, unsigned topics);

/* Copies the content. Indexed attachments come before the others. NULL if memory has run out. */
attachment *metadata_attach(metadata *m, enum attachment_kind kind, bool is_indexed, span content);

/* NULL past the last. */
attachment *metadata_attachment(const metadata *m, size_t index);
bool metadata_has_attachment(const metadata *m, enum attachment_kind kind);

/* The content of the first of that kind, or nothing. */
span metadata_attached(const metadata *m, enum attachment_kind kind);

/* Drops the indexed pictures with their index, and the others too if `all`. */
void metadata_drop_attachments(metadata *m, bool all);
void metadata_remove_attachments(metadata *m, enum attachment_kind kind);

/* With all that the XMP says of it. `native` is left to its format. */
void metadata_drop_gain_map(metadata *m);

/* A named text, such as a title or a comment. */
typedef struct text {
    const char *key, *value, *language, *translated_key;
    bool utf8, compressed; /* Latin-1 if not UTF-8 */
    bool in_native;        /* metadata.native has it too, so its own format need not write it */
} text;

void text_add(buffer *texts, const text *t);

/* Removes the first text from the list. False if there is none. */
bool text_next(span *texts, text *t);

/* Appends a string that is UTF-8 or Latin-1, without its terminator. */
void add_as_utf8(buffer *out, const char *string, bool is_utf8);

/* These work on metadata.resources. */
span resources_iptc(span resources);
void resources_add_iptc(buffer *resources, span iptc);
void resources_drop_thumbnails(buffer *resources);
void resources_erase_location(buffer *resources);

#endif
