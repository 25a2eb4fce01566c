/* XMP packets. Erasing may only turn bytes into spaces. */
#include <stdlib.h>

#include "photo/metadata/xmp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer xmp = {0};
    buffer_add(&xmp, (span){data, size});
    xmp_erase(&xmp, ~0U);
    for (size_t i = 0; i < size; i++)
        if (xmp.data[i] != data[i] && xmp.data[i] != ' ')
            abort();
    xmp_merge(&xmp, xmp_unwrapped((span){data, size}));
    buffer_free(&xmp);
    return 0;
}
