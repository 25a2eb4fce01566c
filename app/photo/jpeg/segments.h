/* The structure of a JPEG file, and the metadata in its segments. No pixels are decoded here. */
#ifndef APP_PHOTO_JPEG_SEGMENTS_H
#define APP_PHOTO_JPEG_SEGMENTS_H

#include <lutgrade/base.h>

#include "photo/metadata/metadata.h"

enum {
    MARKER_TEM = 0x01,
    MARKER_SOF0 = 0xc0,
    MARKER_SOF1 = 0xc1,
    MARKER_DHT = 0xc4,
    MARKER_RST0 = 0xd0,
    MARKER_SOI = 0xd8,
    MARKER_EOI = 0xd9,
    MARKER_SOS = 0xda,
    MARKER_DQT = 0xdb,
    MARKER_DRI = 0xdd,
    MARKER_APP0 = 0xe0,
    MARKER_APP1 = 0xe1,
    MARKER_APP2 = 0xe2,
    MARKER_APP10 = 0xea,
    MARKER_APP11 = 0xeb,
    MARKER_APP13 = 0xed,
    MARKER_APP14 = 0xee,
    MARKER_APP15 = 0xef,
    MARKER_COM = 0xfe,
    LARGEST_SEGMENT = 65533, /* bytes of its body */
    LARGEST_JPEG_EXIF = 65527,
    LARGEST_JPEG_PROFILE = 255 * (LARGEST_SEGMENT - 14),
    GUID_BYTES = 32
};

/* The bytes that begin the body of each kind of metadata segment. */
#define JFIF_SIGNATURE LITERAL("JFIF\0")
#define EXIF_SIGNATURE LITERAL("Exif\0\0")
#define XMP_SIGNATURE LITERAL("http://ns.adobe.com/xap/1.0/\0")
#define EXTENDED_XMP_SIGNATURE LITERAL("http://ns.adobe.com/xmp/extension/\0")
#define ICC_SIGNATURE LITERAL("ICC_PROFILE\0")
#define FLIR_SIGNATURE LITERAL("FLIR\0") /* thermal data, with a picture from another lens */
#define GAIN_MAP_SIGNATURE LITERAL("urn:iso:std:iso:ts:21496:-1\0")
#define MPF_SIGNATURE LITERAL("MPF\0")
#define PHOTOSHOP_SIGNATURE LITERAL("Photoshop 3.0\0")

typedef struct segment {
    int marker;
    span whole, body;
} segment;

/* Removes the next segment from `rest`, skipping any coded data. False if the bytes run out. */
bool segment_next(span *rest, segment *s);
bool segment_is_metadata(const segment *s);

/* ISO 21496-1's segment, or Apple's curve. */
bool segment_is_of_gain_map(const segment *s);

/* What follows the signature in the first such segment of a JPEG's header, or nothing. */
span find_segment(span jpeg, int marker, span signature);

/* The offset in `s` of the first bytes that look like the start of a JPEG, or s.size. */
size_t find_jpeg(span s);

/* Of the JPEG with which `s` begins, up to its end marker; 0 if it has none. */
size_t jpeg_length(span s);

/* Walks the whole file, and so refuses one that is cut short. Collects the metadata and attachments
 * that can be kept. *size is where the main picture ends, which Samsung's panoramas do without an
 * end marker. */
bool segments_read(span file, metadata *m, losses *lost, size_t *size, lg_error *error);

/* Appends as many segments as the body needs, each with the signature. */
void add_segments(buffer *out, int marker, span signature, span body);

/* Appends the JPEG `encoded`, with its metadata replaced by `m`. The profile must fit. */
void segments_write(const metadata *m, span encoded, buffer *out);

/* See photo_format.strip_native. */
void segments_strip(buffer *native, unsigned what);

#endif
