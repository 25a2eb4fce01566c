/* Enqueues a picture on the renderer's stream, with a copy for each side that is on the host. */
#include "render/devices.h"

enum {
    /* The most of a host picture that is on the device at once. An 8K frame of 4:2:2 fits. */
    STAGING_BYTES = 160 << 20,
    /* Bands begin on a multiple of this, which splits no dither pattern, even of 4:2:0 chroma. */
    BAND_ALIGNMENT = 32
};

static int rows_that_fit(const picture *p)
{
    if (p->device == LG_DEVICE_CUDA)
        return p->image.height;
    lg_image unused;
    const size_t step = lay_out_image(&unused, &p->format, p->image.width, BAND_ALIGNMENT, NULL);
    const size_t rows = STAGING_BYTES / step * BAND_ALIGNMENT;
    return rows < (size_t)p->image.height ? (int)rows : p->image.height;
}

bool renderer_reserve(renderer *r, gpu_buffer **memory, size_t size, lg_error *error)
{
    if (*memory && (*memory)->size >= size)
        return true;
    if (!gpu_stream_wait(r->stream, error))
        return false;
    gpu_buffer_release(*memory);
    *memory = gpu_buffer_take(r->gpu, GPU_DEVICE_MEMORY, size, error);
    return *memory != NULL;
}

bool renderer_finish(renderer *r, const picture *out, bool ok, lg_error *error)
{
    if (ok && out->ready && (ok = gpu_event_record(out->ready, r->stream, error)))
        return true;
    /* Also after a failure: work in flight may still be using the pictures. */
    return gpu_stream_wait(r->stream, ok ? error : &(lg_error){0}) && ok;
}

/* Lays out an image of the size of `band` in `staging`, which is first enlarged if need be. */
static bool stage(renderer *r, gpu_buffer **staging, const lg_format *format, const lg_image *band,
                  lg_image *staged, lg_error *error)
{
    const size_t size = lay_out_image(staged, format, band->width, band->height, NULL);
    if (!renderer_reserve(r, staging, size, error))
        return false;
    lay_out_image(staged, format, band->width, band->height, (*staging)->data);
    return true;
}

static bool copy_image(const renderer *r, const lg_image *to, const lg_image *from,
                       const lg_format *format, lg_error *error)
{
    bool ok = true;
    for (int p = 0; ok && p < plane_count(format); p++) {
        const size_t bytes = plane_row_bytes(format, to->width, p);
        const int rows = plane_height(format, to->height, p);
        /* CUDA takes no negative stride, which bottom-up pictures have. */
        const int step = to->strides[p] < 0 || from->strides[p] < 0 ? 1 : rows;
        for (int y = 0; ok && y < rows; y += step)
            ok = gpu_copy_rows(image_row(to, p, y), step > 1 ? (size_t)to->strides[p] : bytes,
                               image_row(from, p, y), step > 1 ? (size_t)from->strides[p] : bytes,
                               bytes, step, r->stream, error);
    }
    return ok;
}

bool renderer_copy(renderer *r, const picture *from, const picture *to, lg_error *error)
{
    const bool ok =
        picture_wait(from, error) && copy_image(r, &to->image, &from->image, &from->format, error);
    return gpu_stream_wait(r->stream, ok ? error : &(lg_error){0}) && ok;
}

/* Shows models the whole of a picture that is rendered in several bands. */
static bool predict_in_place(renderer *r, const picture *in, lg_error *error)
{
    if (in->device == LG_DEVICE_CPU && !r->host_reader) {
        const lg_format floats = rgb_format(LG_SAMPLE_F32, has_alpha(&in->format));
        lg_look *no_steps;
        if (lg_look_create(&no_steps, error) == LG_OK)
            lg_plan_create(no_steps, &in->format, &floats, NULL, &r->host_reader, error);
        lg_look_destroy(no_steps);
        if (!r->host_reader)
            return false;
    }
    const lg_predict_options how = {sizeof how, r->stream,
                                    in->device == LG_DEVICE_CPU ? r->host_reader : NULL};
    return lg_predictor_update(r->predictor, &in->image, &how, error) == LG_OK;
}

static bool render_band(renderer *r, const picture *in, const picture *out, int top, int rows,
                        lg_error *error)
{
    const lg_image source = image_rows(&in->image, &in->format, top, rows),
                   target = image_rows(&out->image, &out->format, top, rows);
    const bool uploads = in->device == LG_DEVICE_CPU, downloads = out->device == LG_DEVICE_CPU;
    lg_image from = source, to = target;
    if ((uploads && (!stage(r, &r->uploaded, &in->format, &source, &from, error) ||
                     !copy_image(r, &from, &source, &in->format, error))) ||
        (downloads && !stage(r, &r->to_download, &out->format, &target, &to, error)))
        return false;

    const lg_window whole = {0, -top, in->image.width, in->image.height};
    const lg_predict_options predicting = {sizeof predicting, .stream = r->stream};
    const lg_apply_options applying = {sizeof applying, .stream = r->stream,
                                       .predictor = r->predictor, .frame = &whole};
    return (rows < in->image.height ||
            lg_predictor_update(r->predictor, &from, &predicting, error) == LG_OK) &&
           lg_plan_apply(r->plan, &from, &to, &applying, error) == LG_OK &&
           (!downloads || copy_image(r, &target, &to, &out->format, error));
}

bool render_on_cuda(renderer *r, const picture *in, const picture *out, lg_error *error)
{
    const int height = in->image.height, in_rows = rows_that_fit(in), out_rows = rows_that_fit(out);
    const int rows = in_rows < out_rows ? in_rows : out_rows;
    bool ok = in->device == LG_DEVICE_CUDA && in->ready
                  ? gpu_stream_wait_event(r->stream, in->ready, error)
                  : picture_wait(in, error);
    ok = ok && (rows == height || predict_in_place(r, in, error));
    for (int top = 0; ok && top < height; top += rows)
        ok = render_band(r, in, out, top, rows < height - top ? rows : height - top, error);
    return renderer_finish(r, out, ok, error);
}
