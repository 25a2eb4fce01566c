/* Reads a .cube of 65 nodes a side from memory. */
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/recipe.h"

typedef struct text {
    char *bytes;
    size_t size;
} text;

static void read_text(void *context, int round)
{
    const text *t = context;
    lg_lut *lut;
    (void)round;
    if (lg_lut_read_memory(t->bytes, t->size, NULL, NULL, &lut, NULL) != LG_OK)
        abort();
    lg_lut_destroy(lut);
}

/* Frees `lut`. */
static text write_text(lg_lut *lut)
{
    text t = {0};
    FILE *file = open_memstream(&t.bytes, &t.size);
    if (!file || lg_lut_write(lut, LG_LUT_CUBE, append_to_file, file, NULL) != LG_OK ||
        fclose(file))
        abort();
    lg_lut_destroy(lut);
    return t;
}

void bench_read(bench *b)
{
    static const char name[] = "read .cube, 65 nodes";
    if (b->target.cpu_level != LG_CPU_C || !bench_wants(b, name))
        return;
    rng r = rng_start(0);
    const lg_table table = table_random(&r, 3, 65, 65, 65);
    lg_lut *lut;
    lg_lut_create(NULL, &table, &lut, NULL);
    text first = write_text(lut);
    lg_lut_read_memory(first.bytes, first.size, NULL, NULL, &lut, NULL);
    const text second = write_text(lut);
    bench_report(b, name,
                 first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0,
                 2 * first.size, read_text, &first);
    free(first.bytes);
    free(second.bytes);
    free((void *)table.values);
}
