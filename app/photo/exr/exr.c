#include "photo/exr/exr.h"

static bool recognize(span head)
{
    return span_starts(head, LITERAL("v/1\1"));
}

#if LG_HAVE_OPENEXR
static void apply_settings(storage *how, const photo_settings *settings)
{
    ((exr_params *)how->params)->strip = settings->strip;
}
#endif

const photo_format exr_format = {
    .name = "EXR",
    .noun = "an EXR",
    .extensions = {"exr"},
    .is_plate = true,
    .recognize = recognize,
#if LG_HAVE_OPENEXR
    .stores = STORES_F16 | STORES_F32 | STORES_ALPHA | STORES_PREMULTIPLIED | STORES_DATA_CHANNEL |
              STORES_LINEAR_LIGHT,
    .params_size = sizeof(exr_params),
    .decode = exr_decode,
    .encode = exr_encode,
    .apply_settings = apply_settings,
#else
    .missing_library = "OpenEXR",
#endif
};
