#include "render/picture.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

#include "gpu/gpu.h"

enum {
    ROW_ALIGNMENT = 64,
    JPEG_BLOCK_ROWS = 16,
    HUGE_PAGE = 2 << 20
};

static const struct {
    int planes;
    int samples[4]; /* of one pixel, in each plane */
    int last_chroma_plane;
    bool alpha;
} layouts[] = {
    [LG_LAYOUT_RGB] = {1, {3}, 0, false},
    [LG_LAYOUT_BGR] = {1, {3}, 0, false},
    [LG_LAYOUT_RGBA] = {1, {4}, 0, true},
    [LG_LAYOUT_BGRA] = {1, {4}, 0, true},
    [LG_LAYOUT_ARGB] = {1, {4}, 0, true},
    [LG_LAYOUT_ABGR] = {1, {4}, 0, true},
    [LG_LAYOUT_R_G_B] = {3, {1, 1, 1}, 0, false},
    [LG_LAYOUT_R_G_B_A] = {4, {1, 1, 1, 1}, 0, true},
    [LG_LAYOUT_Y_CB_CR] = {3, {1, 1, 1}, 2, false},
    [LG_LAYOUT_Y_CB_CR_A] = {4, {1, 1, 1, 1}, 2, true},
    [LG_LAYOUT_Y_CBCR] = {2, {1, 2}, 1, false},
    [LG_LAYOUT_Y_CRCB] = {2, {1, 2}, 1, false},
    [LG_LAYOUT_Y_CBCR_A] = {3, {1, 2, 1}, 1, true},
};

lg_format rgb_format(lg_sample sample, bool alpha)
{
    return (lg_format){sizeof(lg_format), .layout = alpha ? LG_LAYOUT_RGBA : LG_LAYOUT_RGB,
                       .sample = sample};
}

bool formats_match(const lg_format *a, const lg_format *b)
{
    return a->layout == b->layout && a->sample == b->sample && a->depth == b->depth &&
           a->shift == b->shift && a->chroma == b->chroma && a->matrix == b->matrix &&
           a->range == b->range && a->premultiplied == b->premultiplied &&
           a->interlaced == b->interlaced;
}

bool has_alpha(const lg_format *format)
{
    return layouts[format->layout].alpha;
}

bool has_straight_alpha(const lg_format *format)
{
    return has_alpha(format) && !format->premultiplied;
}

bool is_float(const lg_format *format)
{
    return format->sample == LG_SAMPLE_F16 || format->sample == LG_SAMPLE_F32;
}

int sample_bytes(const lg_format *format)
{
    return format->sample == LG_SAMPLE_U8 ? 1 : format->sample == LG_SAMPLE_F32 ? 4 : 2;
}

int pixel_bytes(const lg_format *format)
{
    return sample_bytes(format) * layouts[format->layout].samples[0];
}

int plane_count(const lg_format *format)
{
    return layouts[format->layout].planes;
}

static bool is_chroma(const lg_format *format, int plane)
{
    return plane > 0 && plane <= layouts[format->layout].last_chroma_plane;
}

int plane_width(const lg_format *format, int width, int plane)
{
    return is_chroma(format, plane) && format->chroma != LG_CHROMA_444 ? (width + 1) / 2 : width;
}

int plane_height(const lg_format *format, int height, int plane)
{
    return is_chroma(format, plane) && format->chroma == LG_CHROMA_420 ? (height + 1) / 2 : height;
}

size_t plane_row_bytes(const lg_format *format, int width, int plane)
{
    return (size_t)plane_width(format, width, plane) * layouts[format->layout].samples[plane] *
           sample_bytes(format);
}

int channel_count(const lg_format *format)
{
    return 3 + has_alpha(format);
}

picture_channel channel_of(const picture *p, int index)
{
    const lg_format *f = &p->format;
    const int *samples = layouts[f->layout].samples, bytes = sample_bytes(f);
    const bool alpha_first = f->layout == LG_LAYOUT_ARGB || f->layout == LG_LAYOUT_ABGR;
    int plane = 0, within = index;
    while (within >= samples[plane])
        within -= samples[plane++];
    return (picture_channel){.data = image_row(&p->image, plane, 0) + (ptrdiff_t)within * bytes,
                             .stride = p->image.strides[plane],
                             .step = (ptrdiff_t)samples[plane] * bytes,
                             .width = plane_width(f, p->image.width, plane),
                             .height = plane_height(f, p->image.height, plane),
                             .halved_x = plane_width(f, 2, plane) == 1,
                             .halved_y = plane_height(f, 2, plane) == 1,
                             .sample = f->sample,
                             .depth = f->depth && !is_float(f) ? f->depth : 8 * bytes,
                             .shift = f->shift,
                             .is_chroma = is_chroma(f, plane),
                             .is_alpha = index == (alpha_first ? 0 : 3)};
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
    const int rows = is_chroma(format, 1) ? (int)round_up(height, JPEG_BLOCK_ROWS) : height;
    size_t size = 0;
    *image = (lg_image){.width = width, .height = height};
    for (int p = 0; p < plane_count(format); p++) {
        const size_t stride = round_up(plane_row_bytes(format, width, p), ROW_ALIGNMENT);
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
    for (int p = 0; p < plane_count(format); p++)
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
    buffer_free(&p->profile);
    p->space.icc = (span){0};
    void *memory = p->image.planes[0];
    if (memory)
        munmap(memory, lay_out_image(&p->image, &p->format, p->image.width, p->image.height, NULL));
}

bool picture_wait(const picture *p, lg_error *error)
{
    return !(LG_HAVE_CUDA && p->ready) || gpu_event_wait(p->ready, error);
}

bool picture_convert(const picture *from, const picture *to, lg_error *error)
{
    lg_look *no_steps;
    lg_plan *plan = NULL;
    const bool ok =
        lg_look_create(&no_steps, error) == LG_OK &&
        lg_plan_create(no_steps, &from->format, &to->format, NULL, &plan, error) == LG_OK &&
        lg_plan_apply(plan, &from->image, &to->image, NULL, error) == LG_OK;
    lg_plan_destroy(plan);
    lg_look_destroy(no_steps);
    return ok;
}

bool picture_turn_upright(picture *p, lg_error *error)
{
    const int turn = p->orientation, width = p->image.width, height = p->image.height;
    const bool sideways = is_on_its_side(turn),
               mirrored = turn == 2 || turn == 3 || turn == 6 || turn == 7,
               flipped = turn == 3 || turn == 4 || turn == 7 || turn == 8;
    if (turn <= 1)
        return true;
    picture other;
    if (!picture_create(&other, &p->format, sideways ? height : width, sideways ? width : height,
                        error))
        return false;
    const lg_image upright = other.image;
    const size_t step = pixel_bytes(&p->format);
    for (int y = 0; y < upright.height; y++) {
        for (int x = 0; x < upright.width; x++) {
            const int u = mirrored ? upright.width - 1 - x : x,
                      v = flipped ? upright.height - 1 - y : y;
            memcpy(image_row(&upright, 0, y) + x * step,
                   image_row(&p->image, 0, sideways ? u : v) + (sideways ? v : u) * step, step);
        }
    }
    other.image = p->image;
    p->image = upright;
    p->orientation = 1;
    picture_free(&other);
    return true;
}
