/* HEIF's items, and all that is read from them without decoding. What is written must read again.
 */
#include <stdlib.h>

#include "photo/heic/hevc.h"
#include "photo/heif/geometry.h"
#include "photo/heif/heif.h"
#include "photo/heif/maps.h"
#include "run/strip.h"

static void look_at(const item *it)
{
    const span configuration = item_property_after(it, "hvcC", LITERAL(""));
    hevc_read_coding(configuration, &(coding){0});
    hevc_is_whole(configuration, it->data);
    geometry g = {.width = 100, .height = 80};
    if (geometry_read(it, &g) && (g.crop.x + g.crop.width > 100 || g.crop.y + g.crop.height > 80))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    item_list list, again = {0};
    still s = {0};
    lg_error error;
    if (items_read(&list, (span){data, size}, &error)) {
        for (size_t i = 0; item_at(&list, i); i++)
            look_at(item_at(&list, i));
        maps_take(&list, item_find(&list, list.primary), &s);
        if (!s.metadata.native.failed && !items_read(&again, span_of(&s.metadata.native), &error))
            abort();
        heif_strip(&s.metadata.native, size % STRIP_ALL);
    }
    items_free(&again);
    items_free(&list);
    still_free(&s);
    return 0;
}
