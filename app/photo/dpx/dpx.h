/* SMPTE 268's files of one RGB, RGBA or grey picture. metadata.native holds all that precedes the
 * source's pixels. */
#ifndef APP_PHOTO_DPX_DPX_H
#define APP_PHOTO_DPX_DPX_H

#include "photo/codec/still.h"

/* Where each field of the header lies. */
enum {
    DPX_DATA_OFFSET = 4,
    DPX_VERSION = 8,
    DPX_FILE_BYTES = 16,
    DPX_GENERIC_BYTES = 24,
    DPX_INDUSTRY_BYTES = 28,
    DPX_USER_BYTES = 32,
    DPX_KEY = 660,
    DPX_ORIENTATION = 768,
    DPX_ELEMENTS = 770,
    DPX_WIDTH = 772,
    DPX_HEIGHT = 776,
    DPX_SIGNED = 780,
    DPX_REFERENCES = 784, /* a low code and its quantity, and a high one and its */
    DPX_DESCRIPTOR = 800,
    DPX_TRANSFER = 801,
    DPX_COLORIMETRY = 802,
    DPX_DEPTH = 803,
    DPX_PACKING = 804,
    DPX_ENCODING = 806,
    DPX_ELEMENT_OFFSET = 808,
    DPX_ROW_PADDING = 812,
    DPX_END_PADDING = 816,
    DPX_ASPECT = 1628,
    DPX_FILM_HEADER = 1664,
    DPX_TIMECODE = 1920,
    DPX_USER_DATA = 2048
};

#define DPX_UNDEFINED 0xffffffffU

/* Codes of the transfer and the colorimetry. */
enum {
    DPX_USER_DEFINED = 0,
    DPX_LOGARITHMIC = 3,
    DPX_BT709 = 6
};

/* How the samples lie in a row, which is all that storage.params holds. */
typedef struct dpx_layout {
    bool is_little_endian;
    int depth;
    enum {
        DPX_PACKED,      /* end to end, from the low bits of each 32 */
        DPX_FILLED_HIGH, /* method A: three of 10 bits in 32, or one of 12 in 16 */
        DPX_FILLED_LOW   /* method B */
    } packing;
    enum {
        DPX_LUMA = 6,
        DPX_RGB = 50,
        DPX_RGBA = 51,
        DPX_ABGR = 52
    } descriptor;
} dpx_layout;

/* Without the padding to whole words of 32 bits. */
size_t dpx_row_bytes(const dpx_layout *l, int width);

/* `pixels` is RGB, or RGBA if the layout has alpha, in 8 bits if the layout has 8, or else scaled
 * to 16. A row that is packed starts as zeros. */
void dpx_unpack_row(const dpx_layout *l, const uint8_t *row, void *pixels, int width);
void dpx_pack_row(const dpx_layout *l, const void *pixels, uint8_t *row, int width);

bool dpx_decode(still *s, span file, decode_options how, lg_error *error);
bool dpx_encode(still *s, buffer *file, lg_error *error);
int dpx_stored_depth(const lg_format *pixels, int source_depth);

#endif
