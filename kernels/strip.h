/* Grading on the CPU. A picture is taken in short strips of one row, or two for 4:2:0, each read,
 * graded and written while it is in the first-level cache. Reading, each stage and writing are
 * separate kernels on float arrays, so every layout and look runs at vector speed. */
#ifndef LG_KERNELS_STRIP_H
#define LG_KERNELS_STRIP_H

#include "grade.h"

enum {
    LG_STRIP_PIXELS = 512,
    LG_STRIP_BLOCK = 32 /* kernels on strips may round a count up to a multiple of this */
};

/* Three channels. The second row, if there is one, follows the first at a distance of `pitch`. */
typedef struct lg_strip {
    _Alignas(64) float channel[3][LG_STRIP_PIXELS];
} lg_strip;

/* An lg_carried for each pixel of a strip. */
typedef struct lg_carry_strip {
    _Alignas(64) float gain[LG_STRIP_PIXELS];
    float whiteness[LG_STRIP_PIXELS], low[LG_STRIP_PIXELS], high[LG_STRIP_PIXELS];
} lg_carry_strip;

/* `pitch` is a multiple of LG_STRIP_BLOCK. Subsampled chroma begins where its luma row does. */
typedef struct lg_strip_shape {
    int pitch, rows;
} lg_strip_shape;

/* These touch exactly `count` pixels of one plane; `values` is indexed by channel. */
typedef void lg_read_kernel(const lg_coding *coding, const lg_plane *plane, const uint8_t *pixels,
                            float *const values[4], int count);
typedef void lg_write_kernel(const lg_coding *coding, const lg_plane *plane, uint8_t *pixels,
                             float *const values[4], int count);

/* `from` and `to` must differ. */
typedef void lg_ycbcr_kernel(const lg_coding *coding, const lg_strip *from, lg_strip *to,
                             lg_strip_shape shape);

/* In this and the other stages' kernels, `from` may be `to`. */
typedef void lg_table_kernel(const lg_lattice *table, const lg_strip *from, lg_strip *to,
                             int count);

/* Any formula stage but HALF_TABLE, in place. */
typedef void lg_formula_kernel(const lg_stage *stage, lg_strip *rgb, lg_carry_strip *carry,
                               int count);

typedef struct lg_strip_kernels {
    lg_read_kernel *read;
    lg_ycbcr_kernel *to_rgb;
    lg_table_kernel *look_up[LG_LOOKUP_COUNT];
    void (*look_up_in_context)(const lg_lattice *table, const float *context, lg_strip *x,
                               int count);
    void (*matrix)(const lg_affine *matrix, const lg_strip *from, lg_strip *to, int count);
    lg_table_kernel *look_up_halves;
    lg_formula_kernel *formula;
    void (*mix)(lg_strip *x, const lg_strip *graded, float strength, int count);
    lg_ycbcr_kernel *to_ycbcr;
    lg_write_kernel *write;
    /* These two are NULL in plain C, where floats are faster. */
    void (*look_up_edges)(const lg_lattice *table, const lg_edge_table *edges, const lg_strip *from,
                          lg_strip *to, int count);
    void (*grade_folded)(const lg_program *program, const lg_job *job); /* needs no strips */
} lg_strip_kernels;

/* The first fills every slot that must be set. The others overwrite what they do faster. */
void lg_strip_kernels_c(lg_strip_kernels *kernels);
void lg_strip_kernels_avx2(lg_strip_kernels *kernels);
void lg_strip_kernels_avx512(lg_strip_kernels *kernels);
void lg_strip_kernels_neon(lg_strip_kernels *kernels);

lg_formula_kernel lg_formula_c, lg_formula_avx2, lg_formula_avx512, lg_formula_neon;

/* Expands `body(argument, storage)` once for each storage, as a constant to specialise on. */
#define LG_SWITCH_STORAGE(storage, body, argument) \
    switch (storage) {                             \
    case LG_STORAGE_U8:                            \
        body(argument, LG_STORAGE_U8) break;       \
    case LG_STORAGE_U16:                           \
        body(argument, LG_STORAGE_U16) break;      \
    case LG_STORAGE_F16:                           \
        body(argument, LG_STORAGE_F16) break;      \
    case LG_STORAGE_F32:                           \
        body(argument, LG_STORAGE_F32) break;      \
    }

void lg_grade_cpu(const lg_strip_kernels *kernels, const lg_program *program, const lg_job *job);

#endif
