/* A hardware decoder accepts a damaged JPEG, and fills the missing part with whatever its memory
 * last held. Validation finds such files at a fraction of the cost of decoding them: it steps over
 * the Huffman codes and counts blocks, but computes no pixels. */
#ifndef APP_PHOTO_JPEG_VALIDATE_H
#define APP_PHOTO_JPEG_VALIDATE_H

#include "base/bytes.h"

/* True if all codes are valid and fill the picture exactly. False means damaged or just unusual, so
 * libjpeg should decide. */
bool jpeg_validate(span jpeg);

#endif
