/* The portable strip kernels. */
#include "strip.h"

#include "math/half_table.h"

static inline lg_rgb get(const lg_strip *strip, int i)
{
    return (lg_rgb){strip->channel[0][i], strip->channel[1][i], strip->channel[2][i]};
}

static inline void put(lg_strip *strip, int i, lg_rgb x)
{
    strip->channel[0][i] = x.r;
    strip->channel[1][i] = x.g;
    strip->channel[2][i] = x.b;
}

LG_INLINE void read_channel(lg_storage storage, lg_levels levels, const uint8_t *restrict at,
                            int step, float *restrict values, int count)
{
    for (int i = 0; i < count; i++, at += step * LG_STORAGE_BYTES(storage)) {
        uint16_t word;
        if (storage == LG_STORAGE_U8) {
            values[i] = lg_dequantize(&levels, *at);
        } else if (storage == LG_STORAGE_F32) {
            memcpy(&values[i], at, sizeof(float));
        } else {
            memcpy(&word, at, sizeof word);
            values[i] =
                storage == LG_STORAGE_F16 ? lg_half_to_float(word) : lg_dequantize(&levels, word);
        }
    }
}

LG_INLINE void write_channel(lg_storage storage, lg_levels levels, uint8_t *restrict at, int step,
                             const float *restrict values, int count)
{
    for (int i = 0; i < count; i++, at += step * LG_STORAGE_BYTES(storage)) {
        if (storage == LG_STORAGE_U8) {
            *at = (uint8_t)lg_quantize(&levels, values[i]);
        } else if (storage == LG_STORAGE_F32) {
            memcpy(at, &values[i], sizeof(float));
        } else {
            const uint16_t word = storage == LG_STORAGE_F16
                                      ? lg_half_from_float(values[i])
                                      : (uint16_t)lg_quantize(&levels, values[i]);
            memcpy(at, &word, sizeof word);
        }
    }
}

/* The compiler vectorises these loops once it knows the storage and that a plane is dense. */
#define EACH_CHANNEL(move, storage)                                                          \
    for (int slot = 0; slot < plane->slots; slot++) {                                        \
        const int c = plane->channel[slot], skip = slot * LG_STORAGE_BYTES(storage);         \
        if (plane->slots == 1)                                                               \
            move(storage, coding->levels[c], pixels, 1, values[c], count);                   \
        else                                                                                 \
            move(storage, coding->levels[c], pixels + skip, plane->slots, values[c], count); \
    }

static void read_plane(const lg_coding *coding, const lg_plane *plane, const uint8_t *pixels,
                       float *const values[4], int count)
{
    LG_SWITCH_STORAGE(coding->storage, EACH_CHANNEL, read_channel);
}

static void write_plane(const lg_coding *coding, const lg_plane *plane, uint8_t *pixels,
                        float *const values[4], int count)
{
    LG_SWITCH_STORAGE(coding->storage, EACH_CHANNEL, write_channel);
}

static void to_rgb(const lg_coding *coding, const lg_strip *restrict from, lg_strip *restrict to,
                   lg_strip_shape shape)
{
    const lg_ycbcr matrix = coding->matrix;
    for (int row = 0; row < shape.rows; row++) {
        const int start = row * shape.pitch, chroma_start = coding->shift_y ? 0 : start;
        const float *luma = from->channel[0] + start;
        const float *cb = from->channel[1] + chroma_start, *cr = from->channel[2] + chroma_start;
        if (coding->shift_x) {
            for (int i = 0; i < shape.pitch / 2; i++) {
                const lg_rgb share = lg_chroma_share(&matrix, cb[i], cr[i]);
                put(to, start + 2 * i, lg_add_luma(share, luma[2 * i]));
                put(to, start + 2 * i + 1, lg_add_luma(share, luma[2 * i + 1]));
            }
        } else {
            for (int i = 0; i < shape.pitch; i++)
                put(to, start + i, lg_add_luma(lg_chroma_share(&matrix, cb[i], cr[i]), luma[i]));
        }
    }
}

static inline void put_chroma(const lg_ycbcr *matrix, lg_strip *strip, int i, lg_rgb mean)
{
    strip->channel[1][i] = lg_cb(matrix, mean);
    strip->channel[2][i] = lg_cr(matrix, mean);
}

static inline lg_rgb mean_of_pair(const lg_strip *strip, int i)
{
    return lg_rgb_mix(get(strip, i), get(strip, i + 1), 0.5f);
}

static void to_ycbcr(const lg_coding *coding, const lg_strip *restrict from, lg_strip *restrict to,
                     lg_strip_shape shape)
{
    const lg_ycbcr matrix = coding->matrix;
    const int count = shape.rows * shape.pitch, below = count - shape.pitch;
    for (int i = 0; i < count; i++)
        to->channel[0][i] = lg_luma(&matrix, get(from, i));

    if (coding->shift_y) {
        for (int i = 0; i < shape.pitch / 2; i++)
            put_chroma(
                &matrix, to, i,
                lg_rgb_mix(mean_of_pair(from, 2 * i), mean_of_pair(from, below + 2 * i), 0.5f));
    } else if (coding->shift_x) {
        for (int start = 0; start < count; start += shape.pitch)
            for (int i = 0; i < shape.pitch / 2; i++)
                put_chroma(&matrix, to, start + i, mean_of_pair(from, start + 2 * i));
    } else {
        for (int i = 0; i < count; i++)
            put_chroma(&matrix, to, i, get(from, i));
    }
}

/* Each table kernel copies its lg_lattice, so the compiler knows that its stores do not alias
 * it. */

/* Two loops, so that the first vectorises and has no unpredictable branches. */
static void tetrahedral(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    lg_tetrahedron found[LG_STRIP_PIXELS];
    for (int i = 0; i < count; i++)
        found[i] = lg_find_tetrahedron(&copy, get(from, i));
    for (int i = 0; i < count; i++)
        put(to, i, lg_blend_tetrahedron(copy.nodes, &found[i]));
}

static void trilinear(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    for (int i = 0; i < count; i++)
        put(to, i, lg_trilinear(&copy, get(from, i)));
}

static void quadrilinear(const lg_lattice *table, const float *context, lg_strip *x, int count)
{
    const lg_lattice copy = *table;
    for (int i = 0; i < count; i++)
        put(x, i, lg_quadrilinear(&copy, get(x, i), context[i]));
}

static void curves(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    const lg_lattice copy = *table;
    for (int i = 0; i < count; i++)
        put(to, i, lg_curves(&copy, get(from, i)));
}

static void half_curves(const lg_lattice *table, const lg_strip *from, lg_strip *to, int count)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            to->channel[c][i] = lg_half_curve(table->nodes, c, from->channel[c][i]);
}

/* A block at a time through a copy, so that it vectorises even in place. */
static void apply_matrix(const lg_affine *matrix, const lg_strip *from, lg_strip *to, int count)
{
    const lg_affine copy = *matrix;
    for (int start = 0; start < count; start += LG_STRIP_BLOCK) {
        float y[3][LG_STRIP_BLOCK];
        for (int c = 0; c < 3; c++)
            for (int i = 0; i < LG_STRIP_BLOCK; i++)
                y[c][i] = lg_affine_row(copy.rows[c], get(from, start + i));
        for (int c = 0; c < 3; c++)
            memcpy(to->channel[c] + start, y[c], sizeof y[c]);
    }
}

static void mix(lg_strip *restrict x, const lg_strip *restrict graded, float strength, int count)
{
    for (int i = 0; i < count; i++)
        put(x, i, lg_rgb_mix(get(x, i), get(graded, i), strength));
}

void lg_strip_kernels_c(lg_strip_kernels *kernels)
{
    *kernels = (lg_strip_kernels){
        .read = read_plane,
        .to_rgb = to_rgb,
        .look_up = {[LG_LOOKUP_TETRAHEDRAL] = tetrahedral,
                    [LG_LOOKUP_TRILINEAR] = trilinear,
                    [LG_LOOKUP_CURVES] = curves,
                    [LG_LOOKUP_UNEVEN_CURVES] = curves},
        .look_up_in_context = quadrilinear,
        .matrix = apply_matrix,
        .look_up_halves = half_curves,
        .formula = lg_formula_c,
        .mix = mix,
        .to_ycbcr = to_ycbcr,
        .write = write_plane,
    };
}
