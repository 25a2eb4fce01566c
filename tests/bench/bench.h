/* lutgrade-bench: each case is checked against its oracle, then timed beside a plain copy. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "support/target.h"

typedef struct bench {
    target target;
    const char *only;  /* run the cases whose name holds this text */
    const char *photo; /* a binary PPM, or NULL for a generated scene */
    bool check_only;
    int cases, failures;
} bench;

/* Enqueues or does the work once. `round` counts up, to rotate among buffers and defeat caches. */
typedef void bench_work(void *context, int round);

bool bench_wants(const bench *b, const char *name);

/* Prints a case's row: its median time, and that of a copy with the same traffic. `bytes` counts
 * those read plus those written. A case that is not `correct` fails and reports no speed. */
void bench_report(bench *b, const char *name, bool correct, size_t bytes, bench_work *work,
                  void *context);

/* Planar R, G, B in 0..1, for the caller to free: the photo at this size with grain, or noise. */
float *bench_picture(const bench *b, int width, int height, bool noise);

void bench_grade(bench *b);
void bench_model(bench *b);
void bench_ops(bench *b);
void bench_read(bench *b);

#endif
