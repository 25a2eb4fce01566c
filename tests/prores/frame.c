#include "prores/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/must.h"

prores_format format_for(prores_profile profile, int width, int height)
{
    return (prores_format){.width = width,
                           .height = height,
                           .chroma = prores_profile_chroma(profile),
                           .depth = 10,
                           .primaries = 1,
                           .transfer = 1,
                           .matrix = 1};
}

int plane_count(const prores_format *format)
{
    return 3 + format->alpha;
}

int plane_width(const prores_format *format, int plane)
{
    const bool halved = format->chroma == LG_CHROMA_422 && (plane == 1 || plane == 2);
    return halved ? (format->width + 1) / 2 : format->width;
}

static size_t samples_before(const prores_format *format, int plane)
{
    size_t count = 0;
    for (int p = 0; p < plane; p++)
        count += (size_t)plane_width(format, p) * format->height;
    return count;
}

frame frame_new(const prores_format *format)
{
    const size_t count = samples_before(format, plane_count(format));
    return (frame){*format, must_alloc(count, sizeof(uint16_t)), count};
}

uint16_t *frame_plane(const frame *f, int plane)
{
    return f->samples + samples_before(&f->format, plane);
}

lg_image frame_image(const frame *f, void *samples)
{
    lg_image image = {.width = f->format.width, .height = f->format.height};
    for (int p = 0; p < plane_count(&f->format); p++) {
        image.planes[p] = (uint16_t *)samples + samples_before(&f->format, p);
        image.strides[p] = 2 * plane_width(&f->format, p);
    }
    return image;
}

/* From 0 to 1, at a pixel of the frame. */
static double scene_value(scene kind, int plane, int x, int y, double across, rng *r)
{
    if (plane == 3)
        return across < 0.3   ? y / 5 % 2
               : across < 0.7 ? (x / 2 + y / 3) % 700 / 1023.0
                              : rng_uniform(r, 0, 1);
    switch (kind) {
    case SCENE_GRAINY: {
        const double shapes =
            0.2 * sin(x * 0.03 + plane) * cos(y * 0.05) + 0.1 * ((x / 23 + y / 19) % 2);
        return 0.45 + (plane ? 0.4 : 1) * (shapes + (0.004 + 0.02 * across) * rng_normal(r));
    }
    case SCENE_FLAT: {
        const int macroblock = x / 16 + 61 * (y / 16);
        return 0.5 + 0.4 * sin(macroblock * (plane + 1));
    }
    case SCENE_NOISE:
        return rng_uniform(r, 0.07, 0.92);
    default:
        return rng_int(r, 0, 1);
    }
}

frame frame_of_scene(const prores_format *format, scene kind, rng *r)
{
    const frame f = frame_new(format);
    uint16_t *sample = f.samples;
    for (int p = 0; p < plane_count(format); p++) {
        const int width = plane_width(format, p), step = width < format->width ? 2 : 1;
        for (int y = 0; y < format->height; y++)
            for (int x = 0; x < width; x++)
                *sample++ =
                    (uint16_t)lrint(((1 << format->depth) - 1) *
                                    scene_value(kind, p, x * step, y, (double)x / width, r));
    }
    return f;
}

double plane_psnr(const frame *a, const frame *b, int plane)
{
    const uint16_t *x = frame_plane(a, plane), *y = frame_plane(b, plane);
    const size_t count = (size_t)plane_width(&a->format, plane) * a->format.height;
    const double scale = ldexp(1, a->format.depth - b->format.depth);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (x[i] - scale * y[i]) * (x[i] - scale * y[i]);
    return 20 * log10((1 << a->format.depth) - 1) - 10 * log10(fmax(squares / count, 1.0 / 12));
}

int largest_difference(const frame *a, const frame *b, int plane)
{
    const uint16_t *x = frame_plane(a, plane), *y = frame_plane(b, plane);
    int largest = 0;
    for (int i = 0; i < plane_width(&a->format, plane) * a->format.height; i++)
        if (abs(x[i] - y[i]) > largest)
            largest = abs(x[i] - y[i]);
    return largest;
}

packet packet_copy(const uint8_t *bytes, size_t size)
{
    return (packet){memcpy(must_alloc(size ? size : 1, 1), bytes, size), size};
}
