/* A JPEG's segments. Whatever is read must make a file that reads again. */
#include <stdlib.h>

#include "photo/jpeg/segments.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    metadata first = {0}, second = {0};
    buffer written = {0};
    losses lost = {0};
    lg_error error;
    size_t end;
    if (segments_read((span){data, size}, &first, &lost, &end, &error)) {
        resources_drop_thumbnails(&first.resources);
        resources_erase_location(&first.resources);
        if (size % 2)
            metadata_drop_gain_map(&first);
        segments_write(&first, LITERAL("\xff\xd8\xff\xd9"), &written);
        if (!segments_read(span_of(&written), &second, &lost, &end, &error) || end > written.size ||
            !span_equals(span_of(&first.icc), span_of(&second.icc)))
            abort();
    }
    metadata_free(&first);
    metadata_free(&second);
    buffer_free(&written);
    return 0;
}
