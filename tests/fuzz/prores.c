/* A ProRes packet, decoded into planes of exactly the size that it claims. */
#include <prores/prores.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    prores_format format;
    if (prores_read_format(data, size, &format, NULL) != LG_OK ||
        format.width * format.height > 1 << 16)
        return 0;

    /* Making a decoder costs more than a small frame, so one stays while the format does. */
    static prores_decoder *decoder;
    static prores_format current;
    if (format.width != current.width || format.height != current.height ||
        format.chroma != current.chroma || format.alpha != current.alpha) {
        prores_decoder_destroy(decoder);
        if (prores_decoder_create(&format, &(prores_device){0}, &decoder, NULL) != LG_OK)
            abort();
        current = format;
    }

    lg_image image = {.width = format.width, .height = format.height};
    for (int p = 0; p < 3 + format.alpha; p++) {
        const bool halved = format.chroma == LG_CHROMA_422 && (p == 1 || p == 2);
        image.strides[p] = 2 * (halved ? (format.width + 1) / 2 : format.width);
        image.planes[p] = malloc(image.strides[p] * format.height);
    }
    prores_damage damage;
    lg_error error;
    if (prores_decode(decoder, data, size, &image, &damage, &error) == LG_OK)
        prores_check_damage(&damage, &error);
    for (int p = 0; p < 4; p++)
        free(image.planes[p]);
    return 0;
}
