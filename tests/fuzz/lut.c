/* Every text format, and Hald images. Whatever is read must also be safe to apply. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <lutgrade/lutgrade.h>

static void hear(void *opaque, const char *message)
{
    *(size_t *)opaque += strlen(message);
}

static void use(lg_lut *lut)
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    float rgb[] = {0, 0, 0, 1, 1, 1, 0.3f, 0.6f, 0.9f, NAN, -INFINITY, 1e30f};
    const lg_image image = {4, 1, {rgb}, {0}};
    lg_lut_info info = {.struct_size = sizeof info};
    lg_look *look = NULL;
    lg_plan *plan = NULL;
    if (lg_lut_describe(lut, &info, NULL) || lg_look_create(&look, NULL) ||
        lg_look_add_lut(look, lut, 1, NULL) ||
        lg_plan_create(look, &format, &format, NULL, &plan, NULL) ||
        lg_plan_apply(plan, &image, &image, NULL, NULL))
        abort();
    lg_plan_destroy(plan);
    lg_look_destroy(look);
    lg_lut_destroy(lut);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.cube", "a.3dl", "a"};
    size_t heard = 0;
    const lg_read_options options = {sizeof options, hear, &heard, 0};
    lg_lut *lut;
    lg_error error;
    if (lg_lut_read_memory(data, size, names[size % 3], &options, &lut, &error) == LG_OK)
        use(lut);
    else if (lut || !error.message[0])
        abort();

    char line[64] = "";
    float rgb[3];
    int found;
    if (lg_rgb_parse(memcpy(line, data, size < sizeof line ? size : sizeof line - 1), rgb, &found,
                     NULL) == LG_OK &&
        found && !isfinite(rgb[2]))
        abort();

    float pixels[8 * 8 * 3];
    if (size >= sizeof pixels &&
        lg_lut_read_pixels(memcpy(pixels, data, sizeof pixels), 8, 8, NULL, &lut, NULL) == LG_OK)
        use(lut);
    return 0;
}
