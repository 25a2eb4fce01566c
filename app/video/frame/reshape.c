#include "video/frame/reshape.h"

#include <math.h>

#include <libavutil/imgutils.h>

enum {
    TILE = 32 /* pixels a side, so that transposing stays in the cache */
};

typedef struct plane {
    uint8_t *data;
    ptrdiff_t stride;
    int width, height, pixel_bytes, shift_x, shift_y;
} plane;

static plane plane_of(const AVFrame *frame, int index)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(frame->format);
    const bool is_chroma = index == 1 || index == 2;
    int steps[4];
    av_image_fill_max_pixsteps(steps, NULL, d);
    plane p = {frame->data[index], frame->linesize[index], .pixel_bytes = steps[index],
               .shift_x = is_chroma ? d->log2_chroma_w : 0,
               .shift_y = is_chroma ? d->log2_chroma_h : 0};
    p.width = AV_CEIL_RSHIFT(frame->width, p.shift_x);
    p.height = AV_CEIL_RSHIFT(frame->height, p.shift_y);
    return p;
}

/* ---- Deinterlacing ---- */

static float load(const uint8_t *row, int i, lg_sample sample)
{
    return sample == LG_SAMPLE_U8    ? (float)row[i]
           : sample == LG_SAMPLE_F32 ? ((const float *)row)[i]
                                     : (float)((const uint16_t *)row)[i];
}

static void store(uint8_t *row, int i, lg_sample sample, float value)
{
    if (sample == LG_SAMPLE_U8)
        row[i] = (uint8_t)(value + 0.5f);
    else if (sample == LG_SAMPLE_F32)
        ((float *)row)[i] = value;
    else
        ((uint16_t *)row)[i] = (uint16_t)(value + 0.5f);
}

/* A row of the second field moves towards the mean of its neighbours by as much as the picture
 * there has changed since the last frame. So still parts keep all their detail. */
static void mend_row(const plane *now, const plane *before, int y, lg_sample sample, uint8_t *to)
{
    const int rows[3] = {y ? y - 1 : y + 1, y, y + 1 < now->height ? y + 1 : y - 1};
    const int bytes = sample == LG_SAMPLE_U8 ? 1 : sample == LG_SAMPLE_F32 ? 4 : 2;
    for (int i = 0; i < now->width * now->pixel_bytes / bytes; i++) {
        float value[3], motion = before ? 0 : INFINITY;
        for (int r = 0; r < 3; r++) {
            value[r] = load(now->data + rows[r] * now->stride, i, sample);
            if (before)
                motion =
                    fmaxf(motion, fabsf(value[r] -
                                        load(before->data + rows[r] * before->stride, i, sample)));
        }
        store(to, i, sample,
              av_clipf((value[0] + value[2]) / 2, value[1] - motion, value[1] + motion));
    }
}

static void deinterlace(const AVFrame *in, const AVFrame *previous, bool top_first, AVFrame *out)
{
    const bool comparable = previous && previous->width == in->width &&
                            previous->height == in->height && previous->format == in->format;
    av_frame_copy(out, in);
    for (int p = 0; p < av_pix_fmt_count_planes(in->format); p++) {
        const plane now = plane_of(in, p), before = plane_of(comparable ? previous : in, p);
        for (int y = top_first; y < now.height && now.height > 1; y += 2)
            mend_row(&now, comparable ? &before : NULL, y, pixels_describe(in->format).sample,
                     out->data[p] + (ptrdiff_t)y * out->linesize[p]);
    }
}

/* ---- Cropping and turning ---- */

bool reshaping_moves_pixels(const reshaping *r)
{
    return r->crop_left || r->crop_top || r->crop_right || r->crop_bottom || r->transposes ||
           r->flips_across || r->flips_down || r->makes_even;
}

void reshaping_resize(const reshaping *r, int *width, int *height)
{
    const int across = FFMAX(*width - r->crop_left - r->crop_right, 1),
              down = FFMAX(*height - r->crop_top - r->crop_bottom, 1);
    *width = FFALIGN(r->transposes ? down : across, r->makes_even ? 2 : 1);
    *height = FFALIGN(r->transposes ? across : down, r->makes_even ? 2 : 1);
}

void reshaping_output_size(const reshaping *r, int *width, int *height)
{
    reshaping_resize(r, width, height);
    if (r->scaled_width) {
        *width = r->scaled_width;
        *height = r->scaled_height;
    }
}

static plane cropped(plane p, const reshaping *r)
{
    const int left = FFMIN(r->crop_left >> p.shift_x, p.width - 1),
              top = FFMIN(r->crop_top >> p.shift_y, p.height - 1);
    p.data += top * p.stride + (ptrdiff_t)left * p.pixel_bytes;
    p.width = FFMAX(p.width - left - (r->crop_right >> p.shift_x), 1);
    p.height = FFMAX(p.height - top - (r->crop_bottom >> p.shift_y), 1);
    return p;
}

static void move_plane(const plane *in, const reshaping *r, const plane *out)
{
    const int last_x = (r->transposes ? in->height : in->width) - 1,
              last_y = (r->transposes ? in->width : in->height) - 1, bytes = in->pixel_bytes;
    ptrdiff_t step_x = r->transposes ? in->stride : bytes,
              step_y = r->transposes ? bytes : in->stride;
    const uint8_t *origin =
        in->data + r->flips_across * step_x * last_x + r->flips_down * step_y * last_y;
    step_x = r->flips_across ? -step_x : step_x;
    step_y = r->flips_down ? -step_y : step_y;
    for (int left = 0; left < out->width; left += TILE) {
        for (int y = 0; y < out->height; y++) {
            uint8_t *to = out->data + y * out->stride + (ptrdiff_t)left * bytes;
            for (int x = left; x < FFMIN(left + TILE, out->width); x++) {
                const uint8_t *from =
                    origin + FFMIN(y, last_y) * step_y + FFMIN(x, last_x) * step_x;
                for (int b = 0; b < bytes; b++)
                    *to++ = from[b];
            }
        }
    }
}

bool reshape(reshaper *s, const reshaping *r, clip_frame *frame, lg_error *error)
{
    int width = frame->av->width, height = frame->av->height;
    if ((r->deinterlaces || reshaping_moves_pixels(r)) && !frame_wait(frame, error))
        return false;
    if (r->deinterlaces) {
        const clip_frame out = frame_pool_take_like(&s->deinterlaced, frame->av, width, height);
        if (!out.av)
            return fail(error, "out of memory");
        deinterlace(frame->av, s->previous.av, r->deinterlaces == AV_FIELD_TT, out.av);
        frame_set_fields(out.av, AV_FIELD_PROGRESSIVE);
        frame_free(&s->previous);
        s->previous = *frame;
        *frame = out;
    }
    if (!reshaping_moves_pixels(r))
        return true;
    reshaping_resize(r, &width, &height);
    const clip_frame out = frame_pool_take_like(&s->moved, frame->av, width, height);
    if (!out.av)
        return fail(error, "out of memory");
    for (int p = 0; p < av_pix_fmt_count_planes(out.av->format); p++) {
        const plane from = cropped(plane_of(frame->av, p), r), to = plane_of(out.av, p);
        move_plane(&from, r, &to);
    }
    frame_free(frame);
    *frame = out;
    return true;
}

void reshaper_close(reshaper *s)
{
    frame_free(&s->previous);
    frame_pool_close(&s->deinterlaced);
    frame_pool_close(&s->moved);
}
