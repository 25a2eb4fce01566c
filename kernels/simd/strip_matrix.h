/* math/affine.h and math/ycbcr.h on strips. */
#include "simd/shuffle.h"
#include "simd/strip_rgb.h"

LG_INLINE vfloat affine_row(const float row[4], vrgb x)
{
    return vfma(x.b, vsplat(row[2]),
                vfma(x.g, vsplat(row[1]), vfma(x.r, vsplat(row[0]), vsplat(row[3]))));
}

static void apply_matrix(const lg_affine *matrix, const lg_strip *from, lg_strip *to, int count)
{
    const lg_affine m = *matrix;
    for (int i = 0; i < count; i += LANES) {
        const vrgb x = get(from, i);
        put(to, i,
            (vrgb){affine_row(m.rows[0], x), affine_row(m.rows[1], x), affine_row(m.rows[2], x)});
    }
}

LG_INLINE vrgb add_chroma(const lg_ycbcr *m, vfloat y, vfloat cb, vfloat cr)
{
    return (vrgb){vfma(cr, vsplat(m->cr_to_r), y),
                  vfma(cb, vsplat(m->cb_to_g), vfma(cr, vsplat(m->cr_to_g), y)),
                  vfma(cb, vsplat(m->cb_to_b), y)};
}

#define HALF_OF(lane, unused) ((lane) / 2)

LG_INLINE vfloat load_doubled(const float *at)
{
    return vpermute(vload(at), EACH_LANE(HALF_OF, 0));
}

static void to_rgb(const lg_coding *coding, const lg_strip *from, lg_strip *to,
                   lg_strip_shape shape)
{
    const lg_ycbcr m = coding->matrix;
    const float *y = from->channel[0], *cb = from->channel[1], *cr = from->channel[2];
    const int count = shape.rows * shape.pitch;
    if (!coding->shift_x) {
        for (int i = 0; i < count; i += LANES)
            put(to, i, add_chroma(&m, vload(y + i), vload(cb + i), vload(cr + i)));
        return;
    }
    const int below = coding->shift_y ? count - shape.pitch : 0;
    for (int start = 0; start < count - below; start += shape.pitch) {
        for (int x = 0; x < shape.pitch; x += LANES) {
            const vfloat blue = load_doubled(cb + start + x / 2),
                         red = load_doubled(cr + start + x / 2);
            put(to, start + x, add_chroma(&m, vload(y + start + x), blue, red));
            if (below)
                put(to, below + x, add_chroma(&m, vload(y + below + x), blue, red));
        }
    }
}

/* Stores the luma at `i`, and returns R - Y and B - Y. */
LG_INLINE vrgb take_luma(const lg_ycbcr *m, const lg_strip *from, lg_strip *to, int i)
{
    const vrgb x = get(from, i);
    const vfloat y = vfma(x.r, vsplat(m->weights.r),
                          vfma(x.g, vsplat(m->weights.g), x.b * vsplat(m->weights.b)));
    vstore(to->channel[0] + i, y);
    return (vrgb){.r = x.r - y, .b = x.b - y};
}

LG_INLINE vfloat sum_pairs(vfloat low, vfloat high)
{
    vfloat even, odd;
    vunzip(low, high, &even, &odd);
    return even + odd;
}

static void to_ycbcr(const lg_coding *coding, const lg_strip *from, lg_strip *to,
                     lg_strip_shape shape)
{
    const lg_ycbcr m = coding->matrix;
    float *cb = to->channel[1], *cr = to->channel[2];
    const int count = shape.rows * shape.pitch;
    if (!coding->shift_x) {
        for (int i = 0; i < count; i += LANES) {
            const vrgb rest = take_luma(&m, from, to, i);
            vstore(cb + i, rest.b * vsplat(m.b_to_cb));
            vstore(cr + i, rest.r * vsplat(m.r_to_cr));
        }
        return;
    }
    const int below = coding->shift_y ? count - shape.pitch : 0;
    const float share = below ? 0.25f : 0.5f;
    for (int start = 0; start < count - below; start += shape.pitch) {
        for (int x = 0; x < shape.pitch; x += 2 * LANES) {
            vrgb rest[2];
            LG_UNROLL
            for (int k = 0; k < 2; k++) {
                rest[k] = take_luma(&m, from, to, start + x + k * LANES);
                if (below) {
                    const vrgb under = take_luma(&m, from, to, below + x + k * LANES);
                    rest[k].r += under.r;
                    rest[k].b += under.b;
                }
            }
            vstore(cb + start + x / 2, sum_pairs(rest[0].b, rest[1].b) * vsplat(share * m.b_to_cb));
            vstore(cr + start + x / 2, sum_pairs(rest[0].r, rest[1].r) * vsplat(share * m.r_to_cr));
        }
    }
}
