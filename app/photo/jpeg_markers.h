/* The markers of a JPEG file, for the code that walks one. */
#ifndef APP_PHOTO_JPEG_MARKERS_H
#define APP_PHOTO_JPEG_MARKERS_H

#include "base/bytes.h"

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
    LARGEST_SEGMENT = 65533,
    GUID_BYTES = 32
};

#define JFIF_MARK LITERAL("JFIF\0")
#define EXIF_MARK LITERAL("Exif\0\0")
#define XMP_MARK LITERAL("http://ns.adobe.com/xap/1.0/\0")
#define EXTENDED_XMP_MARK LITERAL("http://ns.adobe.com/xmp/extension/\0")
#define ICC_MARK LITERAL("ICC_PROFILE\0")
#define PHOTOSHOP_MARK LITERAL("Photoshop 3.0\0")

typedef struct segment {
    int marker;
    span whole, body;
} segment;

/* Takes the next segment off `rest`, passing over coded data. False if the bytes run out. */
bool segment_next(span *rest, segment *s);
bool segment_is_metadata(const segment *s);

#endif
