/* A JPEG's Huffman tables and coded data. */
#include "photo/jpeg/validate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    jpeg_validate((span){data, size});
    return 0;
}
