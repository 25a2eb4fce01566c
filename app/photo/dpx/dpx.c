#include "photo/dpx/dpx.h"

#include "run/strip.h"

static bool recognize(span head)
{
    return span_starts(head, LITERAL("SDPX")) || span_starts(head, LITERAL("XPDS"));
}

/* No field states a place, but the user's data may. */
static void strip_native(buffer *header, unsigned what)
{
    if (what & STRIP_OTHER) {
        header->size = 0;
    } else if (what & STRIP_LOCATION && header->size > DPX_USER_DATA) {
        header->size = DPX_USER_DATA;
        store_number(header->data + DPX_USER_BYTES, 0, 4, BIG);
    }
}

const photo_format dpx_format = {
    .name = "DPX",
    .noun = "a DPX",
    .extensions = {"dpx"},
    .stores = STORES_U8 | STORES_U16 | STORES_ALPHA,
    .is_plate = true,
    .params_size = sizeof(dpx_layout),
    .recognize = recognize,
    .decode = dpx_decode,
    .encode = dpx_encode,
    .stored_depth = dpx_stored_depth,
    .strip_native = strip_native,
};
