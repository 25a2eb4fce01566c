/* A hardware decoder takes a damaged JPEG without complaint, and shows what its memory last held in
 * place of the missing part. Skimming finds such files at a fraction of the cost of decoding them,
 * by following the Huffman codes and computing nothing. */
#ifndef APP_PHOTO_SKIM_H
#define APP_PHOTO_SKIM_H

#include "base/bytes.h"

/* True if all codes are valid and fill the picture exactly. False says only that libjpeg should
 * judge it. */
bool skim_finds_whole(span jpeg);

#endif
