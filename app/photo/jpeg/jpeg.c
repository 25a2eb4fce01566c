#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/segments.h"

static bool recognize(span head)
{
    return span_starts(head, LITERAL("\xff\xd8\xff"));
}

static void apply_settings(storage *how, const photo_settings *settings)
{
    jpeg_params *params = how->params;
    params->quality = settings->quality;
    const int sampling = settings->sampling ? (int)settings->sampling : how->sampling;
    for (int c = 0; sampling && c < 3; c++) {
        params->across[c] = c == 0 && sampling != SAMPLING_444 ? 2 : 1;
        params->down[c] = c == 0 && sampling == SAMPLING_420 ? 2 : 1;
    }
}

static void describe(const storage *how, cJSON *info)
{
    const jpeg_params *params = how->params;
    const int *across = params->across, *down = params->down;
    const int columns = across[0] ? 4 * across[1] / across[0] : 4;
    char sampling[40];
    snprintf(sampling, sizeof sampling, "4:%d:%d", columns, down[0] > down[1] ? 0 : columns);
    cJSON_AddNumberToObject(info, "quality", jpeg_estimate_quality(params));
    if (how->model != MODEL_GREY)
        json_add_text(info, "sampling", sampling);
}

const photo_format jpeg_format = {
    .name = "JPEG",
    .noun = "a JPEG",
    .extensions = {"jpg", "jpeg", "jpe", "jfif"},
    .stores =
        STORES_U8 | STORES_EXIF_THUMBNAIL | STORES_EXTENDED_XMP | STORES_MAPS | STORES_JPEG_PLANES,
    .params_size = sizeof(jpeg_params),
    .recognize = recognize,
    .decode = jpeg_decode,
    .encode = jpeg_encode,
    .apply_settings = apply_settings,
    .strip_native = segments_strip,
    .describe = describe,
    .cpu_library = "libjpeg-turbo",
    .gpu_library = "nvJPEG",
    .transcoder = LG_HAVE_NVJPEG ? &nvjpeg_transcoder : NULL,
};
