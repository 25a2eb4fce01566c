/* A problem is one operator's tensors on a target, with the calls of its two passes and a float64
 * oracle for each. The oracles are the formulas written out, and share no code with the library. */
#ifndef TESTS_OPS_PROBLEM_H
#define TESTS_OPS_PROBLEM_H

#include <lutgrade/ops.h>

#include "support/random.h"
#include "support/target.h"

typedef enum pass {
    FORWARD,
    BACKWARD,
    NO_PASS
} pass;

typedef struct operand {
    const char *name;
    lg_tensor tensor; /* its data is set by problem_upload; set other strides before that */
    bool omitted;     /* from the calls, though the oracle may use it */
    int repeat;       /* the target holds this many copies of `values`, along axis 0 */
    int64_t count;
    double *values; /* row-major: an input exactly, or what the oracle expects of a result */

    pass written_by;
    double rtol, atol;
    bool adds;                       /* to what it held before */
    const struct operand *starts_as; /* for work in place */
    struct operand *gradient_of;

    char *memory; /* on the target; every byte outside the elements is 0xff, which reads as NaN */
    int64_t origin, span;
} operand;

enum {
    OPERANDS = 16
};

typedef struct problem problem;

struct problem {
    const target *target;
    lg_op_options options;
    rng rng;
    bool irregular; /* random strides wherever they are allowed, and odd addresses */
    int repeat; /* a large problem is a small one many times over, so that its oracle is quick */
    operand operands[OPERANDS];
    lg_status (*run[2])(const problem *p, lg_error *error);
    void (*oracle[2])(problem *p);
    float binsize;
    bool silu, in_place;
    lg_pairs *pairs;
    char complaint[400]; /* why the last check failed */
};

/* An empty problem. Give it an operator with one of the functions in problems.h. */
problem *problem_create(const target *t, uint64_t seed);
void problem_destroy(problem *p);

/* Puts the inputs on the target, and resets the results. */
void problem_upload(problem *p);

/* Runs a pass on uploaded operands, and compares its results with the oracle's. */
bool problem_check(problem *p, pass which);

/* Whether the inputs, and the bytes between all elements, are as they were uploaded. */
bool problem_is_intact(problem *p);

/* After the backward pass: compares gradients with central differences of the forward oracle. */
bool problem_check_differences(problem *p);

/* A digest of every result's bits. */
uint64_t problem_digest(const problem *p);

/* For the files that define problems. */

/* What to pass for an operand: NULL if it is omitted. */
const lg_tensor *argument(const problem *p, int id);

/* Adds an input of zeros, shaped `like`. Only the strides of its first `free_axes` may vary. */
operand *add_input(problem *p, int id, const char *name, lg_tensor like, int free_axes);

/* The same for a result. It may be off by `atol` plus a rounding to its dtype. */
operand *add_result(problem *p, int id, const char *name, lg_tensor like, int free_axes,
                    pass written_by, double atol);

/* A result of the backward pass, with the shape and the repeats of operand `of`. */
operand *add_gradient(problem *p, int id, const char *name, int of, int free_axes, double atol);

/* The gradient of result `of`, as a random input of the backward pass. */
operand *add_cotangent(problem *p, int id, const char *name, int of, int free_axes);

/* Makes the operand one of those that p->repeat applies to. */
operand *batched(const problem *p, operand *o);

operand *fill_uniform(problem *p, operand *o, double low, double high);
operand *fill_normal(problem *p, operand *o);

/* The next value toward zero that `dtype` holds. */
double representable(lg_dtype dtype, double value);

#endif
