#include "photo/pixels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/report.h"

enum {
    ROW_ALIGNMENT = 64,
    JPEG_BLOCK_ROWS = 16,
    HUGE_PAGE = 2 << 20
};

lg_format rgb_format(lg_sample sample, bool alpha)
{
    return (lg_format){sizeof(lg_format), .layout = alpha ? LG_LAYOUT_RGBA : LG_LAYOUT_RGB,
                       .sample = sample};
}

lg_format jpeg_planes_format(lg_chroma chroma)
{
    return (lg_format){sizeof(lg_format), .layout = LG_LAYOUT_Y_CB_CR, .sample = LG_SAMPLE_U8,
                       .chroma = chroma,  .matrix = LG_MATRIX_BT601,   .range = LG_RANGE_FULL};
}

bool formats_match(const lg_format *a, const lg_format *b)
{
    return a->layout == b->layout && a->sample == b->sample && a->depth == b->depth &&
           a->chroma == b->chroma && a->premultiplied == b->premultiplied;
}

bool is_planar(const lg_format *format)
{
    return format->layout == LG_LAYOUT_Y_CB_CR;
}

bool has_alpha(const lg_format *format)
{
    return format->layout == LG_LAYOUT_RGBA;
}

int sample_bytes(const lg_format *format)
{
    return format->sample == LG_SAMPLE_U8 ? 1 : format->sample == LG_SAMPLE_F32 ? 4 : 2;
}

int pixel_bytes(const lg_format *format)
{
    return sample_bytes(format) * (is_planar(format) ? 1 : has_alpha(format) ? 4 : 3);
}

int plane_width(const lg_format *format, int width, int plane)
{
    return plane && format->chroma != LG_CHROMA_444 ? (width + 1) / 2 : width;
}

int plane_height(const lg_format *format, int height, int plane)
{
    return plane && format->chroma == LG_CHROMA_420 ? (height + 1) / 2 : height;
}

bool check_picture_size(uint64_t width, uint64_t height, lg_error *error)
{
    if (width == 0 || height == 0)
        return fail(error, "it has no pixels");
    if (width > LG_MAX_IMAGE_SIDE || height > LG_MAX_IMAGE_SIDE ||
        width * height > PICTURE_MOST_PIXELS)
        return fail(error,
                    "it is %" PRIu64 "x%" PRIu64 "; the limit is %d a side and %d megapixels",
                    width, height, LG_MAX_IMAGE_SIDE, PICTURE_MOST_PIXELS / 1000000);
    return true;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

size_t lay_out_image(lg_image *image, const lg_format *format, int width, int height, void *memory)
{
    const int rows = is_planar(format) ? (int)round_up(height, JPEG_BLOCK_ROWS) : height;
    size_t size = 0;
    *image = (lg_image){.width = width, .height = height};
    for (int p = 0; p < (is_planar(format) ? 3 : 1); p++) {
        const size_t stride =
            round_up((size_t)plane_width(format, width, p) * pixel_bytes(format), ROW_ALIGNMENT);
        image->planes[p] = memory ? (uint8_t *)memory + size : NULL;
        image->strides[p] = (ptrdiff_t)stride;
        size += stride * plane_height(format, rows, p);
    }
    return size;
}

uint8_t *image_row(const lg_image *image, int plane, int y)
{
    return (uint8_t *)image->planes[plane] + y * image->strides[plane];
}

lg_image image_rows(const lg_image *image, const lg_format *format, int top, int count)
{
    lg_image rows = *image;
    rows.height = count;
    for (int p = 0; p < (is_planar(format) ? 3 : 1); p++)
        rows.planes[p] = image_row(image, p, plane_height(format, top, p));
    return rows;
}

/* Mapped, so that a freed picture leaves the process at once, and in huge pages where it is large,
 * since faulting small ones in costs as much as grading them. */
bool picture_create(picture *p, const lg_format *format, int width, int height, lg_error *error)
{
    *p = (picture){.format = *format, .orientation = 1};
    if (!check_picture_size(width, height, error))
        return false;
    const size_t size = lay_out_image(&p->image, format, width, height, NULL);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail(error, "there is not enough memory for %dx%d pixels", width, height);
    if (size >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
    lay_out_image(&p->image, format, width, height, memory);
    return true;
}

void picture_free(picture *p)
{
    void *memory = p->image.planes[0];
    if (memory)
        munmap(memory, lay_out_image(&p->image, &p->format, p->image.width, p->image.height, NULL));
}

static bool every_pixel(const picture *p, bool (*holds)(const uint8_t *pixel, lg_sample, size_t))
{
    const size_t size = sample_bytes(&p->format), step = pixel_bytes(&p->format);
    for (int y = 0; y < p->image.height; y++) {
        const uint8_t *row = image_row(&p->image, 0, y);
        for (int x = 0; x < p->image.width; x++)
            if (!holds(row + x * step, p->format.sample, size))
                return false;
    }
    return true;
}

static bool is_neutral(const uint8_t *pixel, lg_sample sample, size_t size)
{
    (void)sample;
    return memcmp(pixel, pixel + size, 2 * size) == 0;
}

static bool is_opaque(const uint8_t *pixel, lg_sample sample, size_t size)
{
    static const uint16_t half_one = 0x3c00, top = 0xffff;
    static const float one = 1;
    const void *opaque = sample == LG_SAMPLE_F32   ? (const void *)&one
                         : sample == LG_SAMPLE_F16 ? &half_one
                                                   : &top;
    return memcmp(pixel + 3 * size, opaque, size) == 0;
}

bool picture_is_neutral(const picture *p)
{
    return every_pixel(p, is_neutral);
}

bool picture_is_opaque(const picture *p)
{
    return !has_alpha(&p->format) || every_pixel(p, is_opaque);
}

void copy_row_as_grey(const picture *p, int y, uint8_t *grey)
{
    const size_t step = pixel_bytes(&p->format), skipped = 2 * (size_t)sample_bytes(&p->format);
    const uint8_t *blue = image_row(&p->image, 0, y) + skipped;
    for (int x = 0; x < p->image.width; x++)
        grey = mempcpy(grey, blue + x * step, step - skipped);
}
