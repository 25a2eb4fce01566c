/* Whatever a picture file holds besides pixels, in a form that any of the formats can take. */
#ifndef APP_PHOTO_METADATA_H
#define APP_PHOTO_METADATA_H

#include "base/bytes.h"

enum {
    LARGEST_METADATA = 64 << 20, /* bytes of any one kind */
    MOST_LOSSES = 16
};

/* What could not be kept, as warnings. The strings are static. */
typedef struct losses {
    int count;
    const char *messages[MOST_LOSSES];
} losses;

void note_loss(losses *l, const char *message);

typedef struct metadata {
    buffer exif; /* from its TIFF header on */
    buffer xmp, extended_xmp;
    buffer resources; /* Photoshop's, with the IPTC record among them */
    buffer icc;
    buffer texts;    /* see text_next */
    buffer segments; /* a JPEG's other segments, whole; only a JPEG takes them */
    buffer chunks;   /* a PNG's other chunks, without checksums; only a PNG takes them */
    double dpi[2];   /* 0 if not given */
} metadata;

bool metadata_ran_out_of_memory(const metadata *m);
void metadata_free(metadata *m);

/* A PNG text or a JPEG comment. */
typedef struct text {
    const char *key, *value, *language, *translated_key;
    bool utf8, compressed; /* Latin-1 if not UTF-8 */
    bool in_segments;      /* a JPEG has it there already */
} text;

void text_add(buffer *texts, const text *t);

/* Takes the first text off the list. */
bool text_next(span *texts, text *t);
void add_as_utf8(buffer *out, const char *string, bool is_utf8);
bool is_utf8(const char *string);

/* Takes the first chunk off a list like `chunks`. */
bool chunk_next(span *chunks, span *type, span *data);
span chunk_find(span chunks, const char *type);

span resources_iptc(span resources);
void resources_add_iptc(buffer *resources, span iptc);
void resources_drop_thumbnails(buffer *resources);

#endif
