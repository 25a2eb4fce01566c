#include "photo/heif/planes.h"

#include <math.h>
#include <string.h>

enum {
    PRIMARIES_DISPLAY_P3 = 12
};

static const lg_matrix matrices[] = {[MATRIX_BT709] = LG_MATRIX_BT709,
                                     [CODE_UNSPECIFIED] = LG_MATRIX_BT601,
                                     [4] = LG_MATRIX_FCC,
                                     [5] = LG_MATRIX_BT601,
                                     [MATRIX_BT601] = LG_MATRIX_BT601,
                                     [7] = LG_MATRIX_SMPTE240M,
                                     [MATRIX_BT2020] = LG_MATRIX_BT2020};

static lg_matrix library_matrix(const coding *c)
{
    const code_points *color = &c->color;
    if (c->is_grey)
        return LG_MATRIX_BT601;
    if (color->matrix == MATRIX_FROM_PRIMARIES &&
        (color->primaries == PRIMARIES_BT709 || color->primaries == PRIMARIES_BT2020))
        return matrices[color->primaries]; /* which have their matrices' numbers */
    return color->matrix < COUNT(matrices) ? matrices[color->matrix] : LG_MATRIX_NONE;
}

int matrix_code_point(lg_matrix matrix)
{
    int code = COUNT(matrices) - 1;
    while (code > 0 && matrices[code] != matrix)
        code--;
    return code;
}

static bool is_rgb(const coding *c)
{
    return !c->is_grey && c->color.matrix == MATRIX_IDENTITY && c->chroma == LG_CHROMA_444;
}

lg_format planes_format(const coding *c, bool alpha)
{
    return (lg_format){sizeof(lg_format),
                       .layout = alpha ? LG_LAYOUT_Y_CB_CR_A : LG_LAYOUT_Y_CB_CR,
                       .sample = c->depth > 8 ? LG_SAMPLE_U16 : LG_SAMPLE_U8,
                       .depth = c->depth > 8 ? c->depth : 0,
                       .chroma = c->chroma,
                       .matrix = library_matrix(c),
                       .range = c->color.is_full_range ? LG_RANGE_FULL : LG_RANGE_LIMITED};
}

picture picture_window(const picture *p, int x, int y, int width, int height)
{
    picture window = {p->format, image_rows(&p->image, &p->format, y, height), .orientation = 1};
    window.image.width = width;
    for (int i = 0; i < plane_count(&p->format); i++)
        window.image.planes[i] = image_row(&window.image, i, 0) + plane_row_bytes(&p->format, x, i);
    return window;
}

picture planes_for_library(picture planes, const coding *c)
{
    if (!is_rgb(c))
        return planes;
    const lg_image gbr = planes.image;
    planes.format.layout = has_alpha(&planes.format) ? LG_LAYOUT_R_G_B_A : LG_LAYOUT_R_G_B;
    for (int i = 0; i < 3; i++) {
        planes.image.planes[i] = gbr.planes[(i + 2) % 3];
        planes.image.strides[i] = gbr.strides[(i + 2) % 3];
    }
    return planes;
}

/* What Cb and Cr add to each of R, G and B. */
typedef float chroma_weights[3][2];

static void convert_row(const picture *planes, const coding *c, const chroma_weights weights,
                        const picture *rgb, int y)
{
    const float unit = (float)(1 << (c->depth - 8)), top = (float)((1 << c->depth) - 1);
    const bool full = c->color.is_full_range;
    const float black = full ? 0 : 16 * unit, luma_span = full ? top : 219 * unit,
                chroma_span = full ? top : 224 * unit;
    const int channels = has_alpha(&rgb->format) ? 4 : 3, depth = 8 * sample_bytes(&rgb->format);
    const uint8_t *rows[4] = {0};
    for (int i = 0; i < channels; i++)
        rows[i] = image_row(&planes->image, i, plane_height(&planes->format, y + 1, i) - 1);
    for (int x = 0; x < rgb->image.width; x++) {
        const int across = c->chroma == LG_CHROMA_444 ? x : x / 2;
        const float luma = ((float)sample_at(rows[0], x, c->depth) - black) / luma_span,
                    cb = ((float)sample_at(rows[1], across, c->depth) - 128 * unit) / chroma_span,
                    cr = ((float)sample_at(rows[2], across, c->depth) - 128 * unit) / chroma_span;
        for (int i = 0; i < channels; i++) {
            const float value = i < 3 ? luma + weights[i][0] * cb + weights[i][1] * cr
                                      : (float)sample_at(rows[3], x, c->depth) / top;
            set_sample(image_row(&rgb->image, 0, y), (size_t)x * channels + i, depth,
                       lrintf(fminf(fmaxf(value, 0), 1) * (float)((1 << depth) - 1)));
        }
    }
}

bool planes_to_rgb(const picture *planes, const coding *c, const picture *rgb, lg_error *error)
{
    static const chroma_weights ycgco = {{-1, 1}, {1, 0}, {-1, -1}},
                                p3 = {{0, 1.542051f}, {-0.211064f, -0.510439f}, {1.841426f, 0}};
    if (planes->format.matrix || is_rgb(c)) {
        const picture view = planes_for_library(*planes, c);
        return picture_convert(&view, rgb, error);
    }
    const bool is_p3 =
        c->color.matrix == MATRIX_FROM_PRIMARIES && c->color.primaries == PRIMARIES_DISPLAY_P3;
    if (!is_p3 && c->color.matrix != MATRIX_YCGCO)
        return fail(error,
                    "its colours are coded with H.273's matrix %d, which lutgrade does not read",
                    c->color.matrix);
    for (int y = 0; y < rgb->image.height; y++)
        convert_row(planes, c, is_p3 ? p3 : ycgco, rgb, y);
    return true;
}

void copy_plane(const lg_image *from, const picture *to, int plane)
{
    for (int y = 0; y < plane_height(&to->format, to->image.height, plane); y++)
        memcpy(image_row(&to->image, plane, y), image_row(from, plane, y),
               plane_row_bytes(&to->format, to->image.width, plane));
}
