/* Causal convolution on the CPU. Whatever the layout, a tile is copied into rows of LANES channels.
 * Vectors then run across channels, where widths, masks and short sequences cannot split them. */
#include "math/conv1d.h"

#include <stdlib.h>

#include "c/spans.h"
#include "math/silu.h"

enum {
    LANES = LG_CONV1D_LANES,
    STEPS = 64 /* in a tile */
};

typedef float row[LANES];

void lg_span_taps_c(float *restrict sum, const float *a, int a_step, const float *b,
                    const bool *keep, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        if (!keep || keep[i])
            for (int c = 0; c < LANES; c++)
                sum[c] += a[i * a_step * LANES + c] * b[i * LANES + c];
}

void lg_span_silu_c(float *z, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        z[i] = lg_silu(z[i]);
}

void lg_span_silu_gradient_c(float *g, const float *z, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        g[i] *= lg_silu_slope(z[i], lg_sigmoid(z[i]));
}

typedef struct tile {
    const lg_conv1d_job *job;
    const lg_spans *spans;
    int64_t b, state_row, channel, channels, first, steps;
    double (*sums)[LANES]; /* [width + 1]: dweight, then dbias */
    row *weight;           /* [width + 1]: the taps, then the bias */
    row *x;                /* from step first - (width - 1) */
    row *z, *g;            /* from step `first` */
    float *line;           /* one channel, on its way to or from a tile */
    bool *keep;
} tile;

/* The most steps that any buffer holds: a tile, plus the filter's width on both sides. */
static size_t reach(const lg_conv1d_job *job)
{
    return lg_span_min(STEPS, job->length) + 2 * job->width;
}

static size_t scratch_bytes(const void *opaque)
{
    const lg_conv1d_job *job = opaque;
    return (job->width + 1) * (sizeof(double[LANES]) + sizeof(row)) +
           reach(job) * (3 * sizeof(row) + sizeof(float) + sizeof(bool));
}

static tile make_tile(const lg_conv1d_job *job, const lg_op_context *context)
{
    memset(context->scratch, 0, scratch_bytes(job)); /* lanes past the last channel compute too */
    tile t = {.job = job, .spans = context->spans, .sums = context->scratch};
    t.weight = (row *)(t.sums + job->width + 1);
    t.x = t.weight + job->width + 1;
    t.z = t.x + reach(job);
    t.g = t.z + reach(job);
    t.line = (float *)(t.g + reach(job));
    t.keep = (bool *)(t.line + reach(job));
    return t;
}

/* n steps of the tile's channels in some tensor. */
typedef struct window {
    const lg_op_view *view;
    lg_op_type type;
    int64_t b, first, n;
} window;

static bool runs_along_channels(const window *w)
{
    return w->n == 1 || llabs(w->view->channel) <= llabs(w->view->step);
}

static lg_span step_of(const tile *t, const window *w, int64_t i)
{
    return lg_span_at(w->view->data, w->type, lg_view_at(w->view, w->b, t->channel, w->first + i),
                      w->view->channel, t->channels);
}

static lg_span channel_of(const tile *t, const window *w, int64_t c)
{
    return lg_span_at(w->view->data, w->type, lg_view_at(w->view, w->b, t->channel + c, w->first),
                      w->view->step, w->n);
}

static void load(row *rows, const tile *t, window w)
{
    if (runs_along_channels(&w)) {
        for (int64_t i = 0; i < w.n; i++)
            t->spans->widen(rows[i], step_of(t, &w, i).data, w.type, w.view->channel, t->channels);
        return;
    }
    for (int64_t c = 0; c < t->channels; c++) {
        const float *line = lg_span_read(t->spans, channel_of(t, &w, c), t->line);
        for (int64_t i = 0; i < w.n; i++)
            rows[i][c] = line[i];
    }
}

static void store(const tile *t, window w, row *rows)
{
    if (runs_along_channels(&w)) {
        for (int64_t i = 0; i < w.n; i++)
            lg_span_write(t->spans, step_of(t, &w, i), rows[i]);
        return;
    }
    for (int64_t c = 0; c < t->channels; c++) {
        const lg_span span = channel_of(t, &w, c);
        float *line = lg_span_place(span, t->line);
        for (int64_t i = 0; i < w.n; i++)
            line[i] = rows[i][c];
        lg_span_write(t->spans, span, line);
    }
}

static void load_weights(const tile *t)
{
    const lg_conv1d_job *job = t->job;
    const lg_op_view bias = {.data = (void *)job->bias, .channel = 1};
    load(t->weight, t, (window){&job->weight, job->weight_type, 0, 0, job->width});
    if (job->bias)
        load(t->weight + job->width, t, (window){&bias, job->weight_type, 0, 0, 1});
}

/* Loads the inputs that the first n outputs of the tile read. */
static void load_inputs(const tile *t, int64_t n)
{
    const lg_conv1d_job *job = t->job;
    row *to = t->x;
    int64_t p = t->first - (job->width - 1);
    if (p < 0 && !job->before.data) {
        memset(to, 0, -p * sizeof(row));
        to -= p;
        p = 0;
    }
    while (p < 0) { /* twice, if a ring wraps */
        const int64_t slot = lg_conv1d_history_slot(job, t->b, p);
        const int64_t run = lg_span_min(-p, job->state_length - slot);
        load(to, t, (window){&job->before, job->type, t->state_row, slot, run});
        to += run;
        p += run;
    }
    load(to, t, (window){&job->x, job->type, t->b, p, t->first + n - p});
}

/* Which of n products count, where product i pairs output step + i * step_rate with input
 * p + i * p_rate. NULL means all of them. */
static const bool *mask(const tile *t, int64_t step, int step_rate, int64_t p, int p_rate,
                        int64_t n)
{
    if (!t->job->seq_idx)
        return NULL;
    for (int64_t i = 0; i < n; i++)
        t->keep[i] = lg_conv1d_sees(t->job, t->b, step + i * step_rate, p + i * p_rate);
    return t->keep;
}

static void convolve(const tile *t, int64_t n)
{
    const int64_t width = t->job->width;
    for (int64_t i = 0, step = t->first; i < n; i++, step++) {
        memcpy(t->z[i], t->weight[width], sizeof(row));
        t->spans->taps(t->z[i], t->weight[0], 1, t->x[i],
                       mask(t, step, 0, step - (width - 1), 1, width), width);
    }
}

static void clear_padding(const tile *t, row *rows, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        if (lg_conv1d_is_padding(t->job, t->b, t->first + i))
            memset(rows[i], 0, sizeof(row));
}

static void forward_tile(const tile *t)
{
    const lg_conv1d_job *job = t->job;
    if (t->state_row < 0) {
        memset(t->z, 0, t->steps * sizeof(row));
    } else {
        load_inputs(t, t->steps);
        convolve(t, t->steps);
        if (job->silu)
            t->spans->silu(t->z[0], t->steps * LANES);
        clear_padding(t, t->z, t->steps);
    }
    store(t, (window){&job->out, job->type, t->b, t->first, t->steps}, t->z);
}

static void forward_row(tile *t)
{
    const lg_conv1d_job *job = t->job;
    if (job->fault && lg_conv1d_is_faulty(job, t->b))
        *job->fault = 1;
    t->state_row = lg_conv1d_state_row(job, t->b);
    for (t->first = 0; t->first < job->length; t->first += STEPS) {
        t->steps = lg_span_min(STEPS, job->length - t->first);
        forward_tile(t);
    }
    if (job->after.data && t->state_row >= 0)
        for (int64_t c = 0; c < t->channels; c++)
            lg_conv1d_advance(job, t->b, t->state_row, t->channel + c);
}

static int forward(const void *opaque, const lg_op_context *context)
{
    const lg_conv1d_job *job = opaque;
    tile t = make_tile(job, context);
    for (t.channel = 0; t.channel < job->channels; t.channel += LANES) {
        t.channels = lg_span_min(LANES, job->channels - t.channel);
        load_weights(&t);
        for (t.b = 0; t.b < job->batch; t.b++)
            forward_row(&t);
    }
    return 0;
}

/* Fills g, the gradient before the activation, for every output that the tile's inputs reach. */
static void load_gradients(const tile *t)
{
    const lg_conv1d_job *job = t->job;
    const int64_t n = lg_span_min(t->steps + job->width - 1, job->length - t->first);
    load_inputs(t, n);
    load(t->g, t, (window){&job->dout, job->type, t->b, t->first, n});
    if (job->silu) {
        convolve(t, n);
        t->spans->silu_gradient(t->g[0], t->z[0], n * LANES);
    }
    clear_padding(t, t->g, n);
}

/* Writes the gradient of inputs p to p + w.n - 1 to a window. */
static void input_gradient(const tile *t, int64_t p, window w)
{
    const lg_conv1d_job *job = t->job;
    const int64_t history = job->width - 1, oldest_kept = job->length - history;
    memset(t->z, 0, w.n * sizeof(row));
    for (int64_t i = 0; i < w.n; i++, p++) {
        const int64_t step = p > 0 ? p : 0, n = lg_span_min(p + job->width, job->length) - step;
        if (job->dafter.data && p >= oldest_kept)
            load(t->z + i, t, (window){&job->dafter, job->type, t->b, p - oldest_kept, 1});
        t->spans->taps(t->z[i], t->weight[history - (step - p)], -1, t->g[step - t->first],
                       mask(t, step, 1, p, 0, n), n);
    }
    store(t, w, t->z);
}

static void sum_parameter_gradients(const tile *t)
{
    const int64_t width = t->job->width;
    for (int64_t tap = 0; tap <= width; tap++) {
        row sum = {0};
        if (tap < width) {
            t->spans->taps(sum, t->g[0], 1, t->x[tap],
                           mask(t, t->first, 1, t->first - (width - 1) + tap, 1, t->steps),
                           t->steps);
        } else {
            for (int64_t i = 0; i < t->steps; i++)
                for (int c = 0; c < LANES; c++)
                    sum[c] += t->g[i][c];
        }
        for (int c = 0; c < LANES; c++)
            t->sums[tap][c] += sum[c];
    }
}

static void backward_row(tile *t)
{
    const lg_conv1d_job *job = t->job;
    t->state_row = t->b;
    t->first = 0;
    do { /* even without steps, the states have a gradient */
        t->steps = lg_span_min(STEPS, job->length - t->first);
        load_gradients(t);
        if (job->dbefore.data && t->first == 0)
            input_gradient(t, 1 - job->width,
                           (window){&job->dbefore, job->type, t->b, 0, job->width - 1});
        if (job->dx.data)
            input_gradient(t, t->first, (window){&job->dx, job->type, t->b, t->first, t->steps});
        if (job->dweight.data || job->dbias)
            sum_parameter_gradients(t);
        t->first += STEPS;
    } while (t->first < job->length);
}

static void add_parameter_gradients(const tile *t)
{
    const lg_conv1d_job *job = t->job;
    float *dweight = job->dweight.data;
    for (int64_t c = 0; c < t->channels; c++) {
        for (int64_t tap = 0; dweight && tap < job->width; tap++)
            dweight[lg_view_at(&job->dweight, 0, t->channel + c, tap)] += (float)t->sums[tap][c];
        if (job->dbias)
            job->dbias[t->channel + c] += (float)t->sums[job->width][c];
    }
}

static int backward(const void *opaque, const lg_op_context *context)
{
    const lg_conv1d_job *job = opaque;
    tile t = make_tile(job, context);
    for (t.channel = 0; t.channel < job->channels; t.channel += LANES) {
        t.channels = lg_span_min(LANES, job->channels - t.channel);
        load_weights(&t);
        memset(t.sums, 0, (job->width + 1) * sizeof *t.sums);
        for (t.b = 0; t.b < job->batch; t.b++)
            backward_row(&t);
        add_parameter_gradients(&t);
    }
    return 0;
}

const lg_op_kernel lg_c_conv1d_forward = {forward, scratch_bytes};
const lg_op_kernel lg_c_conv1d_backward = {backward, scratch_bytes};
