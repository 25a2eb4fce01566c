/* A JPEG's Huffman tables and coded data. */
#include "photo/skim.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span jpeg = {data, size};
    last_block b;
    skim_finds_whole(jpeg);
    if (skim_last_block(jpeg, &b))
        last_block_is_shown(&b, (const unsigned[64]){1, 2, 3}, (const uint8_t[64]){0});
    return 0;
}
