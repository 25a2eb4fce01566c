#include "cpu/kernels.h"

INLINE void load_rows(const transform *t, uint8_t *const blocks[LANES], ptrdiff_t offset,
                      lanes *row)
{
    for (int i = 0; i < LANES; i++) {
        const uint16_t *samples = (const uint16_t *)(blocks[i] + offset);
        for (int x = 0; x < 8; x++)
            row[x][i] = center_sample(t, samples[x]);
    }
}

INLINE void store_rows(const transform *t, const lanes *row, uint8_t *const blocks[LANES],
                       ptrdiff_t offset)
{
    for (int i = 0; i < LANES; i++) {
        uint16_t *samples = (uint16_t *)(blocks[i] + offset);
        for (int x = 0; x < 8; x++)
            samples[x] = round_sample(t, row[x][i]);
    }
}

INLINE void round_lanes(const lanes *v, float scale, int16_t *coefficients)
{
    for (int i = 0; i < LANES; i++)
        coefficients[i] = (int16_t)round_coefficient((*v)[i] * scale);
}

INLINE void widen_lanes(const int16_t *levels, float scale, lanes *v)
{
    for (int i = 0; i < LANES; i++)
        (*v)[i] = (float)levels[i] * scale;
}

INLINE void code_ac(bit_writer *w, const quantizer *q, const int16_t *coefficients, int block_log2)
{
    code_ac_portably(w, q, coefficients, block_log2);
}

const cpu_kernels prores_kernels_c = CPU_KERNELS;
