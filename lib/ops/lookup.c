/* The trilinear lookup is the quadrilinear one without its context axis. */
#include <float.h>

#include "base/error.h"
#include "ops/call.h"
#include "ops/tensor.h"

enum {
    MOST_NODES = 1 << 28,   /* in a channel, so that offsets fit an int */
    MOST_ON_AXIS = 1 << 16, /* so that an f32 position keeps a useful fraction */
};

typedef struct lookup {
    int axes;
    float binsize;
    const lg_tensor *context, *image, *table, *out;
    const lg_tensor *dcontext, *dimage, *dtable, *dout;
} lookup;

/* Checks a table or its gradient, and takes the grid from its shape. */
static lg_status read_grid(lg_lookup_grid *grid, const lookup *l, const lg_tensor *table,
                           const char *name, lg_error *error)
{
    if (!table)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is NULL", name);
    LG_TRY(lg_tensor_check(table, name, l->axes + 1, l->axes + 1, error));
    const int64_t d = table->shape[l->axes], k = l->axes == 4 ? table->shape[1] : 1;
    if (d < 2 || table->shape[1] < 2)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s needs at least 2 nodes on each axis", name);
    const lg_tensor *like = l->axes == 4 ? LG_LIKE(LG_DTYPE_F32, 5, 3, k, d, d, d)
                                         : LG_LIKE(LG_DTYPE_F32, 4, 3, d, d, d);
    LG_TRY(lg_tensor_expect(table, name, like, LG_DENSE_ROWS, error));
    if (k > MOST_ON_AXIS || k * d * d * d > MOST_NODES)
        return lg_fail(error, LG_ERROR_LIMIT, "%s has over %d nodes a channel, or %d on an axis",
                       name, MOST_NODES, MOST_ON_AXIS);
    if (!(l->binsize >= FLT_MIN && l->binsize <= 1 / FLT_MIN))
        return lg_fail(error, LG_ERROR_ARGUMENT, "binsize must be positive, from 2^-126 to 2^126");
    *grid = (lg_lookup_grid){.axes = l->axes, .size = 1, .binsize = l->binsize};
    for (int a = 0; a < l->axes; a++) {
        grid->nodes[a] = (int)(a == 3 ? k : d);
        grid->density[a] = a == 3 ? (float)(k - 1) : 1 / l->binsize;
        grid->pitch[a] = grid->size;
        grid->size *= grid->nodes[a];
    }
    return LG_OK;
}

/* Checks a tensor with the image's batch and pixels, and splits it into its channels. */
static lg_status read_planes(lg_op_plane *planes, int channels, const lg_tensor *tensor,
                             const char *name, const lookup *l, unsigned rules, lg_error *error)
{
    lg_tensor like = *l->image;
    like.dtype = LG_DTYPE_F32;
    like.shape[1] = channels;
    LG_TRY(lg_tensor_expect(tensor, name, &like, rules | LG_DENSE_PLANES, error));
    float *data = lg_tensor_data(tensor);
    if (data && rules & LG_RESULT && data == l->image->data)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s must not share memory with image", name);
    for (int c = 0; data && c < channels; c++)
        planes[c] = (lg_op_plane){data + c * tensor->strides[1], lg_tensor_stride(tensor, 0)};
    return LG_OK;
}

static lg_status read_inputs(lg_lookup_job *job, const lookup *l, lg_error *error)
{
    const bool needs_table = l->table || !l->dtable || l->dimage || l->dcontext;
    LG_TRY(read_grid(&job->grid, l, needs_table ? l->table : l->dtable,
                     needs_table ? "table" : "dtable", error));
    for (int c = 0; l->table && c < 3; c++)
        job->table[c] = (const float *)l->table->data + c * l->table->strides[0];

    LG_TRY(lg_tensor_check(l->image, "image", 3, LG_MAX_RANK, error));
    job->batch = l->image->shape[0];
    job->pixels = lg_tensor_count(l->image, 2, l->image->rank);
    LG_TRY(read_planes(job->in, 3, l->image, "image", l, 0, error));
    return l->axes == 4 ? read_planes(job->in + 3, 1, l->context, "context", l, 0, error) : LG_OK;
}

static lg_status forward(const lookup *l, const lg_op_options *options, lg_error *error)
{
    lg_op_call call;
    lg_lookup_job job = {0};
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(read_inputs(&job, l, error));
    LG_TRY(read_planes(job.out, 3, l->out, "out", l, LG_RESULT, error));
    if (lg_tensor_data(l->out))
        lg_op_add(&call, lookup_forward, &job);
    return lg_op_run(&call, error);
}

static lg_status backward(const lookup *l, const lg_op_options *options, lg_error *error)
{
    const unsigned gradient = LG_RESULT | LG_OPTIONAL;
    lg_op_call call;
    lg_lookup_job job = {0};
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(read_inputs(&job, l, error));
    LG_TRY(read_planes(job.dout, 3, l->dout, "dout", l, 0, error));
    LG_TRY(read_planes(job.din, 3, l->dimage, "dimage", l, gradient, error));
    LG_TRY(read_planes(job.din + 3, 1, l->dcontext, "dcontext", l, gradient, error));
    LG_TRY(lg_tensor_expect(l->dtable, "dtable", l->table ? l->table : l->dtable,
                            gradient | LG_DENSE_ROWS, error));
    for (int c = 0; l->dtable && c < 3; c++)
        job.dtable[c] = (float *)l->dtable->data + c * l->dtable->strides[0];
    if (lg_tensor_data(l->dimage) || lg_tensor_data(l->dcontext))
        lg_op_add(&call, lookup_input_gradient, &job);
    if (l->dtable && lg_tensor_data(l->dout))
        lg_op_add(&call, lookup_table_gradient, &job);
    return lg_op_run(&call, error);
}

lg_status lg_trilinear_forward(const lg_tensor *out, const lg_tensor *image, const lg_tensor *table,
                               float binsize, const lg_op_options *options, lg_error *error)
{
    const lookup l = {.axes = 3, .binsize = binsize, .image = image, .table = table, .out = out};
    return forward(&l, options, error);
}

lg_status lg_trilinear_backward(const lg_tensor *dimage, const lg_tensor *dtable,
                                const lg_tensor *dout, const lg_tensor *image,
                                const lg_tensor *table, float binsize, const lg_op_options *options,
                                lg_error *error)
{
    const lookup l = {.axes = 3,
                      .binsize = binsize,
                      .image = image,
                      .table = table,
                      .dimage = dimage,
                      .dtable = dtable,
                      .dout = dout};
    return backward(&l, options, error);
}

lg_status lg_quadrilinear_forward(const lg_tensor *out, const lg_tensor *context,
                                  const lg_tensor *image, const lg_tensor *table, float binsize,
                                  const lg_op_options *options, lg_error *error)
{
    const lookup l = {.axes = 4,
                      .binsize = binsize,
                      .context = context,
                      .image = image,
                      .table = table,
                      .out = out};
    return forward(&l, options, error);
}

lg_status lg_quadrilinear_backward(const lg_tensor *dcontext, const lg_tensor *dimage,
                                   const lg_tensor *dtable, const lg_tensor *dout,
                                   const lg_tensor *context, const lg_tensor *image,
                                   const lg_tensor *table, float binsize,
                                   const lg_op_options *options, lg_error *error)
{
    const lookup l = {.axes = 4,
                      .binsize = binsize,
                      .context = context,
                      .image = image,
                      .table = table,
                      .dcontext = dcontext,
                      .dimage = dimage,
                      .dtable = dtable,
                      .dout = dout};
    return backward(&l, options, error);
}
