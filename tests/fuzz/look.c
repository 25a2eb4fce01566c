/* Any look file, CLF and .spimtx above all. Whatever is read must be safe to apply and to invert,
 * and must give a CLF that can be read. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lutgrade/lutgrade.h>

static void hear(void *opaque, const char *message)
{
    *(size_t *)opaque += strlen(message);
}

static int keep(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) != size;
}

static void apply(const lg_look *look)
{
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    float rgb[] = {0, 0, 0, 1, 1, 1, 0.3f, 0.6f, 0.9f, NAN, -INFINITY, 1e30f};
    const lg_image image = {4, 1, {rgb}, {0}};
    lg_plan *plan;
    if (lg_plan_create(look, &format, &format, NULL, &plan, NULL) ||
        lg_plan_apply(plan, &image, &image, NULL, NULL))
        abort();
    lg_plan_destroy(plan);
}

static void write_and_read(const lg_look *look, const lg_look_notes *notes)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const bool written = lg_look_write_clf(look, notes, keep, stream, NULL) == LG_OK;
    lg_look *copy;
    if (fclose(stream) || lg_look_create(&copy, NULL) ||
        (written && lg_look_add_memory(copy, text, size, NULL, NULL, 1, NULL, NULL)))
        abort();
    lg_look_destroy(copy);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t heard = 0;
    const lg_read_options options = {sizeof options, hear, &heard, 0};
    lg_look_notes notes = {.struct_size = sizeof notes};
    lg_look *look, *inverse = NULL;
    lg_error error = {0};
    if (lg_look_create(&look, NULL))
        abort();
    if (lg_look_add_memory(look, data, size, NULL, &options, 1, &notes, &error) != LG_OK) {
        if (!error.message[0])
            abort();
    } else if (!lg_look_has_model(look)) {
        apply(look);
        /* These can take a second under the sanitizers, so few inputs get them. */
        if (size % 16 == 0)
            write_and_read(look, &notes);
        if (size % 64 == 1 && lg_look_invert(look, NULL, &inverse, NULL) == LG_OK)
            apply(inverse);
    }
    lg_look_destroy(inverse);
    lg_look_destroy(look);
    return 0;
}
