/* Lanczos scaling of the stored values, channel by channel, where the pictures are. */
#include "render/devices.h"
#include "render/zimg.h"

typedef struct channel_loop {
    renderer *renderer;
    resampling work[MOST_CHANNELS];
    bool done[MOST_CHANNELS];
    lg_error errors[MOST_CHANNELS];
} channel_loop;

/* Chroma that is sited on the left of its two pixels, and not between them, must stay there. */
static resampling resampling_of(const picture *in, const picture *out, int index, bool left_sited)
{
    const picture_channel from = channel_of(in, index), to = channel_of(out, index);
    const double across = (double)in->image.width / out->image.width,
                 down = (double)in->image.height / out->image.height;
    return (resampling){
        from, to, {from.halved_x && left_sited ? (1 - across) / 4 : 0, across}, {0, down}};
}

static void resample_channel(void *context, int index)
{
    channel_loop *loop = context;
    loop->done[index] = resample_on_cpu(&loop->renderer->resamplers[index], &loop->work[index],
                                        &loop->errors[index]);
}

static bool scale_on_cpu(renderer *r, const picture *in, const picture *out, bool left_sited,
                         lg_error *error)
{
    channel_loop loop = {.renderer = r};
    const int count = channel_count(&in->format);
    for (int c = 0; c < count; c++)
        loop.work[c] = resampling_of(in, out, c, left_sited);
    run_parallel(r->run, resample_channel, &loop, count);
    for (int c = 0; c < count; c++)
        if (!loop.done[c])
            return fail(error, "%s", loop.errors[c].message);
    return true;
}

/* Otherwise the colours that alpha hides would bleed into the edges. */
static bool scale_premultiplied(renderer *r, const picture *in, const picture *out, lg_error *error)
{
    lg_format format = rgb_format(LG_SAMPLE_F32, true);
    format.premultiplied = true;
    picture before, after = {0};
    const bool ok = picture_create(&before, &format, in->image.width, in->image.height, error) &&
                    picture_create(&after, &format, out->image.width, out->image.height, error) &&
                    picture_convert(in, &before, error) &&
                    scale_on_cpu(r, &before, &after, false, error) &&
                    picture_convert(&after, out, error);
    picture_free(&before);
    picture_free(&after);
    return ok;
}

bool render_scaled(renderer *r, const picture *in, const picture *out, bool left_sited,
                   lg_error *error)
{
    if (LG_HAVE_CUDA && in->device == LG_DEVICE_CUDA) {
        bool ok = renderer_reserve(r, &r->scratch,
                                   sizeof(float) * in->image.width * out->image.height, error);
        for (int c = 0; ok && c < channel_count(&in->format); c++) {
            const resampling work = resampling_of(in, out, c, left_sited);
            ok = gpu_check(resample_on_cuda(&work, (float *)r->scratch->data, r->stream),
                           "scale a picture", error);
        }
        return renderer_finish(r, out, ok, error);
    }
    return picture_wait(in, error) &&
           (has_straight_alpha(&in->format) ? scale_premultiplied(r, in, out, error)
                                            : scale_on_cpu(r, in, out, left_sited, error));
}
