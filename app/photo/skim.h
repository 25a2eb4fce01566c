/* A hardware decoder takes a damaged JPEG without complaint, and shows what its memory last held in
 * place of the missing part. This finds such files at a fraction of the cost of decoding them: it
 * follows the Huffman codes, several at a step, and computes no coefficient. */
#ifndef APP_PHOTO_SKIM_H
#define APP_PHOTO_SKIM_H

#include "photo/bytes.h"

/* True if `jpeg` has three components in one sequential scan, whose codes are all valid and fill
 * the picture exactly. False says only that libjpeg should judge it. */
bool skim_finds_whole(span jpeg);

#endif
