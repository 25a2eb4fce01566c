/* Lookup tables: from files, from memory, or by name. base.h has the rules for every call. */
#ifndef LUTGRADE_LUT_H
#define LUTGRADE_LUT_H

#include <lutgrade/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LG_MAX_1D_SIZE 65536
#define LG_MAX_3D_SIZE 256
#define LG_MAX_LUT_BYTES (1 << 30)

/* An immutable table, with an optional 1D shaper before it. */
typedef struct lg_lut lg_lut;

/* Input is mapped from the domain onto the nodes, clamped, and interpolated. */
typedef struct lg_table {
    size_t struct_size;
    int dimensions;      /* 1: a curve for each channel. 3: a lattice */
    int size[3];         /* nodes along red, green and blue, at least 2; 1D uses only size[0] */
    const float *values; /* a finite RGB triple for each node; red varies fastest, then green */
    float domain_min[3], domain_max[3]; /* a channel with both 0 has the domain 0 to 1 */
    /* 1D only, in place of the domain: each node's input as an RGB triple, never decreasing. */
    const float *positions;
} lg_table;

/* Copies the tables. `shaper` is 1D, or NULL. */
LG_API lg_status lg_lut_create(const lg_table *shaper, const lg_table *table, lg_lut **lut,
                               lg_error *error);

typedef struct lg_read_options {
    size_t struct_size;
    /* Hears, during the call, of oddities that did not stop the reading. */
    void (*warn)(void *opaque, const char *message);
    void *opaque;
} lg_read_options;

/* Reads a .cube file. Messages name the file and the line. */
LG_API lg_status lg_lut_read_file(const char *path, const lg_read_options *options, lg_lut **lut,
                                  lg_error *error);

/* The same for a file's content. `name`, which may be NULL, stands for it in messages. */
LG_API lg_status lg_lut_read_memory(const void *data, size_t size, const char *name,
                                    const lg_read_options *options, lg_lut **lut, lg_error *error);

/* The name of built-in LUT `index`, from 0, or NULL past the last. The string is static. */
LG_API const char *lg_lut_builtin_name(int index);

LG_API lg_status lg_lut_create_builtin(const char *name, lg_lut **lut, lg_error *error);

/* Drops the caller's reference; looks and plans keep theirs. Accepts NULL. */
LG_API void lg_lut_destroy(lg_lut *lut);

#ifdef __cplusplus
}
#endif

#endif
