/* A JPEG's Huffman tables and coded data. */
#include "photo/skim.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    skim_finds_whole((span){data, size});
    return 0;
}
