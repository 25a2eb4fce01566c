#include "photo/codec/resize.h"

#include "photo/metadata/exif.h"
#include "render/renderer.h"
#include "render/zimg.h"

static picture_channel extra_channel(const still *s, const picture *size, uint8_t *samples,
                                     int index)
{
    const ptrdiff_t bytes = sample_bytes(&size->format);
    picture_channel c = channel_of(size, 0);
    c.data = samples + index * bytes;
    c.step = s->extra_channels * bytes;
    c.stride = c.step * c.width;
    return c;
}

static bool resize_extra_channels(still *s, const picture *scaled, lg_error *error)
{
    const lg_image *from = &s->picture.image, *to = &scaled->image;
    const size_t size =
        (size_t)to->width * to->height * s->extra_channels * sample_bytes(&scaled->format);
    buffer samples = {0};
    resampler *filter = NULL;
    bool ok = buffer_reserve(&samples, size) || fail(error, "out of memory");
    for (int i = 0; ok && i < s->extra_channels; i++)
        ok = resample_on_cpu(&filter,
                             &(resampling){extra_channel(s, &s->picture, s->extra_samples.data, i),
                                           extra_channel(s, scaled, samples.data, i),
                                           {0, (double)from->width / to->width},
                                           {0, (double)from->height / to->height}},
                             error);
    resampler_free(filter);
    samples.size = ok ? size : 0;
    buffer_replace(&s->extra_samples, samples);
    return ok;
}

bool still_resize_to(still *s, int width, int height, run *owner, lg_error *error)
{
    picture *p = &s->picture, scaled;
    p->format.premultiplied |= s->storage.alpha_is_data; /* so that it hides no colour */
    renderer r;
    renderer_open(&r, owner, LG_DEVICE_CPU, error);
    const bool ok = picture_create(&scaled, &p->format, width, height, error) &&
                    render_scaled(&r, p, &scaled, false, error) &&
                    (!s->extra_samples.size || resize_extra_channels(s, &scaled, error));
    renderer_close(&r);
    p->format.premultiplied &= !s->storage.alpha_is_data;
    if (ok) {
        const lg_image unscaled = p->image;
        p->image = scaled.image;
        scaled.image = unscaled;
        exif_set_size(&s->metadata.exif, width, height);
    }
    picture_free(&scaled);
    return ok;
}

bool still_resize(still *s, const scale_settings *scale, run *owner, lg_error *error)
{
    const picture *p = &s->picture;
    shown_size size = {p->image.width, p->image.height,
                       s->metadata.pixel_aspect > 0 ? s->metadata.pixel_aspect : 1,
                       is_on_its_side(exif_orientation(span_of(&s->metadata.exif)))};
    return !scale_size(scale, 1, &size) ||
           still_resize_to(s, size.width, size.height, owner, error);
}

double resizing_bytes(const still *s, const scale_settings *scale)
{
    const picture *p = &s->picture;
    const double pixels = (double)p->image.width * p->image.height,
                 growth = scale->fraction > 0 ? scale->fraction * scale->fraction : 1;
    /* The scaled picture and two copies of its file; and with alpha, both pictures in floats. */
    const double stored =
                     3 * growth * (MOST_CHANNELS + s->extra_channels) * sample_bytes(&p->format),
                 floats = has_alpha(&p->format) ? (1 + growth) * MOST_CHANNELS * sizeof(float) : 0;
    return scale_is_given(scale) ? pixels * (stored + floats) : 0;
}
