/* The pixels of a photo or of a clip's frame: how they are stored, what they mean, and where. */
#ifndef APP_RENDER_PICTURE_H
#define APP_RENDER_PICTURE_H

#include <lutgrade/lutgrade.h>

#include "base/error.h"
#include "color/space.h"
#include "render/channel.h"

#define PICTURE_MOST_PIXELS 1000000000

enum {
    MOST_CHANNELS = 4
};

/* How stored pixels are shown: transposed first, and then flipped. */
typedef struct turning {
    bool transposes, flips_across, flips_down;
} turning;

typedef struct picture {
    lg_format format;
    lg_image image;
    int orientation; /* as in EXIF: 1 if the rows are upright as stored, up to 8 */
    color_space space;
    lg_device device; /* whose memory `image` points into */
    /* A CUDA event, borrowed. If it is set, whoever writes the pixels records it instead of waiting
     * for the GPU, and whoever reads them waits for it. */
    void *ready;
    /* The bytes of a decoded photo's space.icc, which picture_free frees. */
    buffer profile;
} picture;

/* In host memory, with undefined pixels. Refuses sizes beyond the limits. */
bool picture_create(picture *p, const lg_format *format, int width, int height, lg_error *error);
void picture_free(picture *p);
bool check_picture_size(uint64_t width, uint64_t height, lg_error *error);

/* Blocks until the pixels have been written. */
bool picture_wait(const picture *p, lg_error *error);

/* Changes the format and nothing else, in host memory and on the calling thread. */
bool picture_convert(const picture *from, const picture *to, lg_error *error);

/* Turns and mirrors the pixels of an RGB or RGBA picture in host memory, as its orientation says.
 */
bool picture_turn_upright(picture *p, lg_error *error);

static inline bool is_on_its_side(int orientation)
{
    return orientation > 4;
}

lg_format rgb_format(lg_sample sample, bool alpha);
bool formats_match(const lg_format *a, const lg_format *b);
bool has_alpha(const lg_format *format);
bool has_straight_alpha(const lg_format *format);
bool is_float(const lg_format *format);
int sample_bytes(const lg_format *format);
int pixel_bytes(const lg_format *format); /* in the first plane */

int plane_count(const lg_format *format);
int plane_width(const lg_format *format, int width, int plane);
int plane_height(const lg_format *format, int height, int plane);
size_t plane_row_bytes(const lg_format *format, int width, int plane);

/* In the order in which they are stored. */
int channel_count(const lg_format *format);
picture_channel channel_of(const picture *p, int index);

/* Lays out an image in one block at `memory`, which may be NULL, and returns the block's size. Rows
 * are aligned for any kernel, and Y'CbCr is padded to whole JPEG blocks. */
size_t lay_out_image(lg_image *image, const lg_format *format, int width, int height, void *memory);

/* A view of `count` rows from `top`, which must not split a chroma sample. */
lg_image image_rows(const lg_image *image, const lg_format *format, int top, int count);
uint8_t *image_row(const lg_image *image, int plane, int y);

#endif
