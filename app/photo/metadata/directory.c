#include "photo/metadata/directory.h"

#include <stdio.h>

#include "photo/metadata/xmp.h"

/* `padding` is how much lies between this item and the next. */
static void add_item(buffer *list, const char *type, const char *role, size_t size, size_t padding)
{
    char item[256];
    snprintf(item, sizeof item,
             "<rdf:li rdf:parseType=\"Resource\"><Container:Item Item:Mime=\"%s\" "
             "Item:Semantic=\"%s\" Item:Length=\"%zu\" Item:Padding=\"%zu\"/></rdf:li>",
             type, role, size, padding);
    buffer_add(list, span_of_text(item));
}

void directory_update(buffer *xmp, const char *type, extent gain_map, extent clip)
{
    if (!gain_map.size && !clip.size)
        return;
    buffer list = {0};
    buffer_add(&list,
               LITERAL("<rdf:Seq xmlns:Container=\"http://ns.google.com/photos/1.0/container/\" "
                       "xmlns:Item=\"http://ns.google.com/photos/1.0/container/item/\">"));
    add_item(&list, type, "Primary", 0, gain_map.size ? gain_map.offset : clip.offset);
    if (gain_map.size)
        add_item(&list, "image/jpeg", "GainMap", gain_map.size,
                 clip.size ? clip.offset - gain_map.offset - gain_map.size : 0);
    if (clip.size) {
        add_item(&list, "video/mp4", "MotionPhoto", clip.size, 0);
        char length[24]; /* for readers from before there was a directory */
        snprintf(length, sizeof length, "%zu", clip.size);
        xmp_set(xmp, XMP_CLIP_LENGTH, length);
    }
    buffer_add(&list, LITERAL("</rdf:Seq>\0"));
    if (!list.failed)
        xmp_set(xmp, XMP_CONTAINER, (const char *)list.data);
    xmp->failed |= list.failed;
    buffer_free(&list);
}
