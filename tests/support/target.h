/* The places where a kernel can run, and memory on them, so that one test serves them all.
 * These helpers end the process if they fail. */
#ifndef TESTS_SUPPORT_TARGET_H
#define TESTS_SUPPORT_TARGET_H

#include <stdbool.h>

#include <lutgrade/base.h>

#include "support/must.h"

typedef struct target {
    const char *name; /* "c", "avx2", "avx512", "neon" or "cuda" */
    lg_device device;
    lg_cpu_level cpu_level;
    void *stream; /* on CUDA, a non-blocking stream that all the helpers below use */
} target;

/* False, with the reason, if this build or machine cannot run `name`. */
bool target_open(target *t, const char *name, lg_error *why);

/* Exactly `bytes` long, so that the sanitizers see any overrun. */
void *target_alloc(const target *t, size_t bytes);
void *target_clone(const target *t, const void *host, size_t bytes);
void target_free(const target *t, void *memory);

/* Copies between any two of host and target memory, after the work so far, and waits. */
void target_copy(const target *t, void *to, const void *from, size_t bytes);

#endif
