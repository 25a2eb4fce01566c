/* The stored parts of a long clip. The header's hash is mended, so that its fields are fuzzed too.
 */
#include <stdlib.h>

#include "base/hash.h"
#include "video/parts/part_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < sizeof(part_header))
        return 0;
    part_header *copy = av_memdup(data, size);
    copy->header_hash = 0;
    hash_bytes(&copy->header_hash, copy, offsetof(part_header, header_hash));
    FILE *file = fmemopen(copy, size, "r");
    AVPacket *packet = av_packet_alloc();
    part_file part;
    if (part_file_open(&part, file))
        for (; part_file_read(&part, packet) >= 0; av_packet_unref(packet))
            if ((size_t)packet->size > size)
                abort();
    av_packet_free(&packet);
    fclose(file);
    av_free(copy);
    return 0;
}
