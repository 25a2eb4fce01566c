#include "ops/problems/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/half.h"

typedef union element {
    double f64;
    float f32;
    int32_t i32;
    uint32_t bits;
    uint16_t half;
} element;

static uint16_t truncate_to_f16(double value)
{
    const int sign = signbit(value) ? 0x8000 : 0;
    if (!(fabs(value) < 65536))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    const int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)ldexp(fabs(value), 10 - exponent)));
}

static void encode(void *memory, lg_dtype dtype, int64_t at, double value)
{
    if (dtype == LG_DTYPE_F32)
        ((float *)memory)[at] = (float)value;
    else if (dtype == LG_DTYPE_F64)
        ((double *)memory)[at] = value;
    else if (dtype == LG_DTYPE_I32)
        ((int32_t *)memory)[at] = (int32_t)value;
    else if (dtype == LG_DTYPE_F16)
        ((uint16_t *)memory)[at] = truncate_to_f16(value);
    else
        ((uint16_t *)memory)[at] = (uint16_t)((element){.f32 = (float)value}.bits >> 16);
}

static double decode(const void *memory, lg_dtype dtype, int64_t at)
{
    switch (dtype) {
    case LG_DTYPE_F32:
        return ((const float *)memory)[at];
    case LG_DTYPE_F64:
        return ((const double *)memory)[at];
    case LG_DTYPE_I32:
        return ((const int32_t *)memory)[at];
    case LG_DTYPE_F16:
        return decode_half(((const uint16_t *)memory)[at]);
    default:
        return (element){.bits = (uint32_t)((const uint16_t *)memory)[at] << 16}.f32;
    }
}

double representable(lg_dtype dtype, double value)
{
    element e;
    encode(&e, dtype, 0, value);
    return decode(&e, dtype, 0);
}

/* Visits an operand's elements in row-major order. */
typedef struct walk {
    int64_t i, at, index[LG_MAX_RANK];
} walk;

static void advance(walk *w, const lg_tensor *t)
{
    w->i++;
    for (int axis = t->rank - 1; axis >= 0; axis--) {
        w->at += t->strides[axis];
        if (++w->index[axis] < t->shape[axis])
            return;
        w->at -= t->strides[axis] * t->shape[axis];
        w->index[axis] = 0;
    }
}

static walk start(const operand *o)
{
    return (walk){.at = o->origin};
}

problem *problem_create(const target *t, uint64_t seed)
{
    problem *p = must_alloc(1, sizeof *p);
    *p = (problem){.target = t,
                   .options = {sizeof p->options, t->device, t->cpu_level, .stream = t->stream},
                   .rng = rng_start(seed),
                   .repeat = 1};
    return p;
}

void problem_destroy(problem *p)
{
    for (operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        free(o->values);
        target_free(p->target, o->memory);
    }
    lg_pairs_destroy(p->pairs);
    free(p);
}

const lg_tensor *argument(const problem *p, int id)
{
    return p->operands[id].name && !p->operands[id].omitted ? &p->operands[id].tensor : NULL;
}

/* Nests the first axes in a random order, with gaps, and some of them backwards. */
static void scramble(rng *r, lg_tensor *t, int free_axes)
{
    int order[LG_MAX_RANK] = {0};
    for (int axis = 0; axis < free_axes; axis++) {
        const int place = rng_int(r, 0, 1) ? axis : rng_int(r, 0, axis);
        order[axis] = order[place];
        order[place] = axis;
    }
    int64_t stride = t->strides[free_axes - 1];
    for (int k = free_axes - 1; k >= 0; k--) {
        stride += rng_int(r, 0, 2) ? 0 : rng_int(r, 1, stride == 1 ? 2 : 8);
        t->strides[order[k]] = rng_int(r, 0, 5) ? stride : -stride;
        stride *= t->shape[order[k]] > 0 ? t->shape[order[k]] : 1;
    }
}

operand *add_input(problem *p, int id, const char *name, lg_tensor like, int free_axes)
{
    operand *o = &p->operands[id];
    *o = (operand){.name = name, .repeat = 1, .count = 1, .written_by = NO_PASS};
    o->tensor = lg_tensor_dense(NULL, like.dtype, like.rank, like.shape);
    for (int axis = 0; axis < like.rank; axis++)
        o->count *= like.shape[axis];
    o->values = must_alloc(o->count, sizeof *o->values);
    if (p->irregular && free_axes > 0)
        scramble(&p->rng, &o->tensor, free_axes);
    return o;
}

operand *add_result(problem *p, int id, const char *name, lg_tensor like, int free_axes,
                    pass written_by, double atol)
{
    static const double rounding[] = {[LG_DTYPE_F32] = 2e-6,
                                      [LG_DTYPE_F16] = 0x1p-11 + 2e-6,
                                      [LG_DTYPE_BF16] = 0x1p-8 + 2e-6,
                                      [LG_DTYPE_F64] = 1e-14};
    operand *o = add_input(p, id, name, like, free_axes);
    o->written_by = written_by;
    o->rtol = rounding[like.dtype];
    o->atol = atol;
    return o;
}

static lg_tensor one_repeat(const operand *o)
{
    lg_tensor t = o->tensor;
    t.shape[0] /= o->repeat;
    return t;
}

operand *batched(const problem *p, operand *o)
{
    o->repeat = p->repeat;
    o->tensor.shape[0] *= p->repeat;
    return o;
}

operand *add_gradient(problem *p, int id, const char *name, int of, int free_axes, double atol)
{
    operand *primal = &p->operands[of];
    operand *o = add_result(p, id, name, one_repeat(primal), free_axes, BACKWARD, atol);
    o->gradient_of = primal;
    return primal->repeat > 1 ? batched(p, o) : o;
}

operand *add_cotangent(problem *p, int id, const char *name, int of, int free_axes)
{
    operand *o = add_gradient(p, id, name, of, free_axes, 0);
    o->written_by = NO_PASS;
    o->rtol = 0;
    return fill_uniform(p, o, -1, 1);
}

operand *fill_uniform(problem *p, operand *o, double low, double high)
{
    for (int64_t i = 0; i < o->count; i++)
        o->values[i] = representable(o->tensor.dtype, rng_uniform(&p->rng, low, high));
    return o;
}

operand *fill_normal(problem *p, operand *o)
{
    for (int64_t i = 0; i < o->count; i++)
        o->values[i] = representable(o->tensor.dtype, rng_normal(&p->rng));
    return o;
}

/* What a result that adds holds beforehand. */
static double earlier_value(const operand *o, int64_t i)
{
    return o->adds ? (double)(i % 7 - 3) / 4 : 0;
}

static size_t bytes_of(const operand *o)
{
    return o->span * lg_dtype_size(o->tensor.dtype);
}

/* Finds the span of one repeat, which ends at its last element so that sanitizers see overruns. */
static void allocate(problem *p, operand *o)
{
    const lg_tensor t = one_repeat(o);
    o->origin = p->irregular && rng_int(&p->rng, 0, 1) ? rng_int(&p->rng, 1, 7) : 0;
    o->span = o->origin + 1;
    for (int axis = 0; axis < t.rank; axis++) {
        const int64_t reach = (t.shape[axis] - 1) * t.strides[axis];
        o->origin -= reach < 0 ? reach : 0;
        o->span += llabs(reach);
    }
    o->memory = target_alloc(p->target, bytes_of(o) * o->repeat);
    o->tensor.data = o->memory + o->origin * lg_dtype_size(t.dtype);
}

static char *poison(const operand *o)
{
    return memset(must_alloc(bytes_of(o), 1), 0xff, bytes_of(o));
}

static char *initial_contents(const operand *o)
{
    char *host = poison(o);
    const double *values = o->written_by == NO_PASS ? o->values
                           : o->starts_as           ? o->starts_as->values
                                                    : NULL;
    if (values || o->adds)
        for (walk w = start(o); w.i < o->count; advance(&w, &o->tensor))
            encode(host, o->tensor.dtype, w.at, values ? values[w.i] : earlier_value(o, w.i));
    return host;
}

void problem_upload(problem *p)
{
    for (operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        if (o->omitted || o->count == 0)
            continue;
        if (!o->memory)
            allocate(p, o);
        char *host = initial_contents(o);
        if (o->written_by == NO_PASS) /* a zero stride makes elements equal */
            for (walk w = start(o); w.i < o->count; advance(&w, &o->tensor))
                o->values[w.i] = decode(host, o->tensor.dtype, w.at);
        for (int k = 0; k < o->repeat; k++)
            target_copy(p->target, o->memory + k * bytes_of(o), k ? o->memory : host, bytes_of(o));
        free(host);
    }
}

static char *download(const problem *p, const operand *o, int repeat)
{
    char *host = must_alloc(bytes_of(o), 1);
    target_copy(p->target, host, o->memory + repeat * bytes_of(o), bytes_of(o));
    return host;
}

static bool agrees(double got, double want, double rtol, double atol)
{
    if (!isfinite(want))
        return isnan(want) ? isnan(got) : got == want;
    return fabs(got - want) <= atol + rtol * fabs(want);
}

static bool complain(problem *p, const operand *o, int64_t i, double got, double want)
{
    const int64_t *shape = o->tensor.shape;
    snprintf(p->complaint, sizeof p->complaint,
             "%s (dtype %d, shape %" PRId64 " %" PRId64 " %" PRId64 " ...): element %" PRId64
             " is %.9g, not %.9g",
             o->name, (int)o->tensor.dtype, shape[0], shape[1], shape[2], i, got, want);
    return false;
}

static bool compare(problem *p, const operand *o, int repeat)
{
    char *host = download(p, o, repeat);
    bool ok = true;
    for (walk w = start(o); w.i < o->count; advance(&w, &o->tensor)) {
        const double got = decode(host, o->tensor.dtype, w.at);
        const double want = earlier_value(o, w.i) + o->values[w.i] * (o->adds ? p->repeat : 1);
        if (ok && !agrees(got, want, o->rtol, o->atol))
            ok = complain(p, o, w.i, got, want);
    }
    free(host);
    return ok;
}

static void run_oracle(problem *p, pass which)
{
    for (operand *o = p->operands; o < p->operands + OPERANDS; o++)
        if (o->name && o->written_by == which)
            memset(o->values, 0, o->count * sizeof *o->values);
    p->oracle[which](p);
}

bool problem_check(problem *p, pass which)
{
    lg_error error;
    if (p->run[which](p, &error) != LG_OK) {
        snprintf(p->complaint, sizeof p->complaint, "%.399s", error.message);
        return false;
    }
    run_oracle(p, which);
    for (const operand *o = p->operands; o < p->operands + OPERANDS; o++)
        if (o->memory && o->written_by == which)
            if (!compare(p, o, 0) || (o->repeat > 1 && !compare(p, o, o->repeat - 1)))
                return false;
    return true;
}

bool problem_is_intact(problem *p)
{
    for (const operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        if (!o->memory)
            continue;
        char *now = download(p, o, 0), *then = initial_contents(o);
        if (o->written_by != NO_PASS) {
            const size_t size = lg_dtype_size(o->tensor.dtype);
            for (walk w = start(o); w.i < o->count; advance(&w, &o->tensor))
                memcpy(then + w.at * size, now + w.at * size, size);
        }
        const bool same = memcmp(now, then, bytes_of(o)) == 0;
        free(now);
        free(then);
        if (!same) {
            snprintf(p->complaint, sizeof p->complaint, "a stray write changed %s", o->name);
            return false;
        }
    }
    return true;
}

uint64_t problem_digest(const problem *p)
{
    uint64_t digest = 0;
    for (const operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        if (!o->memory || o->written_by == NO_PASS)
            continue;
        char *host = download(p, o, 0);
        for (size_t i = 0; i < bytes_of(o); i++)
            digest = (digest ^ (unsigned char)host[i]) * 0x100000001b3;
        free(host);
    }
    return digest;
}

/* The loss whose gradients the backward pass computes: each result times its cotangent. */
static double loss_with(problem *p, double *input, double value)
{
    const double saved = *input;
    *input = value;
    run_oracle(p, FORWARD);
    *input = saved;
    double loss = 0;
    for (const operand *o = p->operands; o < p->operands + OPERANDS; o++)
        if (o->gradient_of && o->written_by == NO_PASS)
            for (int64_t i = 0; i < o->count; i++)
                loss += o->values[i] * o->gradient_of->values[i];
    return loss;
}

bool problem_check_differences(problem *p)
{
    const double step = 1e-6;
    for (const operand *o = p->operands; o < p->operands + OPERANDS; o++) {
        if (!o->memory || o->written_by != BACKWARD)
            continue;
        char *host = download(p, o, 0);
        bool ok = true;
        for (walk w = start(o); w.i < o->count; advance(&w, &o->tensor)) {
            double *x = &o->gradient_of->values[w.i];
            const double slope =
                (loss_with(p, x, *x + step) - loss_with(p, x, *x - step)) / (2 * step);
            const double got = decode(host, o->tensor.dtype, w.at) - earlier_value(o, w.i);
            if (ok && !agrees(got, slope, 1e-4, 1e-4))
                ok = complain(p, o, w.i, got, slope);
        }
        free(host);
        if (!ok)
            return false;
    }
    return true;
}
