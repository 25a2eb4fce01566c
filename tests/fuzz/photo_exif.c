/* EXIF blocks and TIFF directories: reading, extracting, editing and merging. */
#include "photo/metadata/exif.h"
#include "photo/tiff/tags.h"

static void edit(span exif, span thumbnail)
{
    buffer copy = {0};
    buffer_add(&copy, exif);
    exif_reset_color_space(&copy, thumbnail.size);
    exif_replace_thumbnail(&copy, thumbnail);
    exif_set_orientation(&copy, 1 + (int)(exif.size % 8));
    exif_erase_location(&copy);
    buffer_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span block = {data, size};
    exif_orientation(block);
    char camera[32];
    exif_color_space(block);
    exif_camera(block, camera, sizeof camera);
    edit(block, (span){0});
    edit(block, LITERAL("small"));
    edit(block, block);

    metadata m = {0};
    losses lost = {0};
    lg_error error;
    buffer file = {0};
    buffer_add(&file, block);
    if (ifd_first(block).count && tiff_tags_read(block, &m, &lost, &error))
        tiff_tags_write(&m, &file, &lost, &error);
    buffer_free(&file);
    metadata_free(&m);
    return 0;
}
