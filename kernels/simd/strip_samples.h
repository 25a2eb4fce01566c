/* Reading and writing planes. */
#include "simd/shuffle.h"
#include "strip.h"

LG_INLINE vfloat load_samples(lg_storage storage, const uint8_t *at, int shift)
{
    switch (storage) {
    case LG_STORAGE_U8:
        return vconvert(vload_u8(at));
    case LG_STORAGE_U16:
        return vconvert(vshift_right(vload_u16(at), shift));
    case LG_STORAGE_F16:
        return vload_half(at);
    default:
        return vload((const float *)at);
    }
}

LG_INLINE void store_samples(lg_storage storage, uint8_t *at, int shift, vfloat samples)
{
    switch (storage) {
    case LG_STORAGE_U8:
        vstore_u8(at, vround(samples));
        break;
    case LG_STORAGE_U16:
        vstore_u16(at, vshift_left(vround(samples), shift));
        break;
    case LG_STORAGE_F16:
        vstore_half(at, samples);
        break;
    default:
        vstore((float *)at, samples);
    }
}

/* One plane's channels by slot, copied so that the loop's stores cannot alias them. */
typedef struct by_slot {
    lg_levels levels[4];
    float *values[4];
} by_slot;

LG_INLINE by_slot order_by_slot(const lg_coding *coding, const lg_plane *plane, int slots,
                                float *const values[4])
{
    by_slot s;
    LG_UNROLL
    for (int k = 0; k < slots; k++) {
        s.levels[k] = coding->levels[plane->channel[k]];
        s.values[k] = values[plane->channel[k]];
    }
    return s;
}

LG_INLINE void read_vectors(lg_storage storage, int slots, const lg_coding *coding,
                            const lg_plane *plane, const uint8_t *pixels, float *const values[4],
                            int count)
{
    const by_slot s = order_by_slot(coding, plane, slots, values);
    const int shift = s.levels[0].shift;
    for (int i = 0; i < count; i += LANES) {
        vfloat v[4];
        LG_UNROLL
        for (int k = 0; k < slots; k++)
            v[k] = load_samples(
                storage, pixels + (i * slots + k * LANES) * LG_STORAGE_BYTES(storage), shift);
        vdeinterleave(v, slots);
        LG_UNROLL
        for (int k = 0; k < slots; k++) {
            if (storage <= LG_STORAGE_U16)
                v[k] = (v[k] - vsplat(s.levels[k].offset)) * vsplat(s.levels[k].inverse);
            vstore(s.values[k] + i, v[k]);
        }
    }
}

LG_INLINE void write_vectors(lg_storage storage, int slots, const lg_coding *coding,
                             const lg_plane *plane, uint8_t *pixels, float *const values[4],
                             int count)
{
    const by_slot s = order_by_slot(coding, plane, slots, values);
    const int shift = s.levels[0].shift;
    for (int i = 0; i < count; i += LANES) {
        vfloat v[4];
        LG_UNROLL
        for (int k = 0; k < slots; k++) {
            v[k] = vload(s.values[k] + i);
            if (storage <= LG_STORAGE_U16)
                v[k] = vclamp(vfma(v[k], vsplat(s.levels[k].scale), vsplat(s.levels[k].offset)),
                              vsplat(0), vsplat(s.levels[k].top));
        }
        vinterleave(v, slots);
        LG_UNROLL
        for (int k = 0; k < slots; k++)
            store_samples(storage, pixels + (i * slots + k * LANES) * LG_STORAGE_BYTES(storage),
                          shift, v[k]);
    }
}

#define SWITCH_SLOTS(move, storage)                             \
    switch (plane->slots) {                                     \
    case 1:                                                     \
        move(storage, 1, coding, plane, pixels, values, count); \
        break;                                                  \
    case 2:                                                     \
        move(storage, 2, coding, plane, pixels, values, count); \
        break;                                                  \
    case 3:                                                     \
        move(storage, 3, coding, plane, pixels, values, count); \
        break;                                                  \
    default:                                                    \
        move(storage, 4, coding, plane, pixels, values, count); \
    }

/* `count` is a multiple of LANES. */
static void read_whole(const lg_coding *coding, const lg_plane *plane, const uint8_t *pixels,
                       float *const values[4], int count)
{
    LG_SWITCH_STORAGE(coding->storage, SWITCH_SLOTS, read_vectors);
}

static void write_whole(const lg_coding *coding, const lg_plane *plane, uint8_t *pixels,
                        float *const values[4], int count)
{
    LG_SWITCH_STORAGE(coding->storage, SWITCH_SLOTS, write_vectors);
}

/* A run that ends within a vector goes through a buffer. That touches no byte beyond the row, and
 * a pixel's result does not depend on where its window begins. */
typedef uint8_t run_buffer[sizeof(float[4][LG_STRIP_PIXELS])];

static size_t run_bytes(const lg_coding *coding, const lg_plane *plane, int count)
{
    return (size_t)count * plane->slots * LG_STORAGE_BYTES(coding->storage);
}

static void read_plane(const lg_coding *coding, const lg_plane *plane, const uint8_t *pixels,
                       float *const values[4], int count)
{
    run_buffer buffer;
    const int spare = -count & (LANES - 1);
    if (spare) {
        memset(buffer + run_bytes(coding, plane, count), 0, run_bytes(coding, plane, spare));
        pixels = memcpy(buffer, pixels, run_bytes(coding, plane, count));
    }
    read_whole(coding, plane, pixels, values, count + spare);
}

static void write_plane(const lg_coding *coding, const lg_plane *plane, uint8_t *pixels,
                        float *const values[4], int count)
{
    run_buffer buffer;
    const int spare = -count & (LANES - 1);
    write_whole(coding, plane, spare ? buffer : pixels, values, count + spare);
    if (spare)
        memcpy(pixels, buffer, run_bytes(coding, plane, count));
}
