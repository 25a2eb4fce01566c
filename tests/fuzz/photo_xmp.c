/* XMP packets. Erasing may only take bytes away. */
#include <stdlib.h>

#include "photo/metadata/xmp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer xmp = {0};
    buffer_add(&xmp, (span){data, size});
    xmp_erase(&xmp, ~0U);
    size_t matched = 0;
    for (size_t i = 0; i < size && matched < xmp.size; i++)
        matched += xmp.data[matched] == data[i];
    if (matched != xmp.size)
        abort();
    xmp_merge(&xmp, xmp_unwrapped((span){data, size}));
    xmp_set(&xmp, XMP_CONTAINER, "1");
    xmp_set(&xmp, XMP_MOTION, "1");
    buffer_free(&xmp);
    return 0;
}
