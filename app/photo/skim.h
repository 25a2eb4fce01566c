/* A hardware decoder takes a damaged JPEG without complaint, and shows what its memory last held in
 * place of the missing part. These find such files at a fraction of the cost of decoding them, by
 * following the Huffman codes several at a step. They take three components in one sequential scan.
 */
#ifndef APP_PHOTO_SKIM_H
#define APP_PHOTO_SKIM_H

#include "system/bytes.h"

/* True if all codes are valid and fill the picture exactly. False says only that libjpeg should
 * judge it. */
bool skim_finds_whole(span jpeg);

/* The first block of Y' in the last unit of the stream. */
typedef struct last_block {
    int x, y, width, height; /* where it belongs, if the stream is whole */
    int coefficients[64];    /* in zigzag order; the first, which is relative, is left 0 */
} last_block;

/* Reads only the tail: Huffman codes fall into step wherever one starts. False unless the stream
 * ends where a unit does. */
bool skim_last_block(span jpeg, last_block *b);

/* Whether a decoder put that very block in its place, which it does only if the stream holds as
 * many units as the picture. False too if the block is too plain to tell. Both arrays are row by
 * row. */
bool last_block_is_shown(const last_block *b, const unsigned quantizers[64],
                         const uint8_t shown[64]);

#endif
