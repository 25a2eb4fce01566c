/* The CPU backend. A task is one row of slices, and a kernel handles one component of a slice. */
#ifndef PRORES_CPU_CPU_H
#define PRORES_CPU_CPU_H

#include "backend.h"
#include "cpu/short_codes.h"

enum {
    WRITE_PADDING = 8, /* bytes after its data that a kernel may overwrite */
    LEVEL_PADDING = 8, /* levels after the last that the inverse transform may load */
};

/* Those that code return the bytes that it takes. With a NULL `out` they only count them. */
typedef struct cpu_kernels {
    void (*forward)(const transform *t, const region *r, int16_t *coefficients);
    int (*code_coefficients)(const quantizer *q, const int16_t *coefficients, int block_log2,
                             uint8_t *out);
    int (*code_alpha)(const region *r, int depth, uint8_t *out);
    /* The readers return false if the data is damaged. `levels` starts as zeros. */
    bool (*read_levels)(const short_codes *codes, component_data data, int blocks, int16_t *levels);
    void (*inverse)(const transform *t, float scale, const int16_t *levels, const region *r);
    bool (*decode_alpha)(component_data data, int bits, const region *r, int depth);
} cpu_kernels;

extern const cpu_kernels prores_kernels_c, prores_kernels_avx2;

const cpu_kernels *prores_cpu_kernels(const prores_device *device);

/* Calls `task` for each row of slices of each picture. */
void prores_each_row(const prores_device *device, const frame_layout *layout,
                     void (*task)(void *job, int row), void *job);

lg_status prores_cpu_encode(const prores_device *device, const encoding *e, scratch *s,
                            const lg_image *image, uint8_t *packet, lg_error *error);
lg_status prores_cpu_decode(const prores_device *device, const decoding *d, scratch *s,
                            const uint8_t *packet, size_t size, const lg_image *image,
                            prores_damage *damage, lg_error *error);
lg_status prores_cpu_reserve(const prores_device *device, scratch *s, size_t bytes,
                             lg_error *error);

#endif
