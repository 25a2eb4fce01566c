/* Trilinear and quadrilinear lookup on the CPU. */
#include "math/lookup.h"

#include <string.h>

#include "c/spans.h"

/* The table gradient is summed in batches of this many pixels, or of one for each node if that is
 * more. Over a whole photograph, an f32 sum would stop growing on the most used nodes. */
enum {
    PIXELS_PER_SUM = 1 << 15
};

LG_INLINE lg_lookup_cell locate(const lg_lookup_grid *grid, int axes, const lg_span_image *image,
                                int64_t i, bool exact)
{
    float x[4];
    for (int a = 0; a < axes; a++)
        x[a] = image->in[a][i];
    return lg_lookup_locate(grid, axes, x, exact);
}

LG_INLINE void lookup(const lg_lookup_job *job, int axes, const lg_span_image *image, int64_t first)
{
    const lg_lookup_grid grid = job->grid;
    for (int64_t i = first; i < job->pixels; i++) {
        const lg_lookup_cell cell = locate(&grid, axes, image, i, false);
        for (int c = 0; c < 3; c++)
            image->out[c][i] = lg_lookup_value(job->table[c], &grid, axes, &cell);
    }
}

LG_INLINE void slopes(const lg_lookup_job *job, int axes, const lg_span_image *image, int64_t first)
{
    const lg_lookup_grid grid = job->grid;
    for (int64_t i = first; i < job->pixels; i++) {
        const lg_lookup_cell cell = locate(&grid, axes, image, i, true);
        const float dout[3] = {image->dout[0][i], image->dout[1][i], image->dout[2][i]};
        float din[4];
        lg_lookup_slopes(din, job->table, &grid, axes, &cell, dout);
        for (int a = 0; a < axes; a++)
            if (image->din[a])
                image->din[a][i] = din[a];
    }
}

LG_INLINE void scatter(float (*sums)[4], lg_lookup_grid grid, int axes, const lg_span_image *image,
                       int64_t first, int64_t end)
{
    for (int64_t i = first; i < end; i++) {
        const lg_lookup_cell cell = locate(&grid, axes, image, i, false);
        const float dout[4] = {image->dout[0][i], image->dout[1][i], image->dout[2][i], 0};
        float weight[16];
        lg_lookup_weights(weight, axes, cell.fraction, 1);
        LG_UNROLL
        for (int k = 0; k < lg_lookup_corners(axes); k++) {
            float *sum = sums[cell.origin + lg_lookup_corner(grid.pitch, k)];
            for (int c = 0; c < 4; c++)
                sum[c] += weight[k] * dout[c];
        }
    }
}

void lg_span_lookup_c(const lg_lookup_job *job, const lg_span_image *image, int64_t first)
{
    if (job->grid.axes == 3)
        lookup(job, 3, image, first);
    else
        lookup(job, 4, image, first);
}

void lg_span_lookup_slopes_c(const lg_lookup_job *job, const lg_span_image *image, int64_t first)
{
    if (job->grid.axes == 3)
        slopes(job, 3, image, first);
    else
        slopes(job, 4, image, first);
}

void lg_span_lookup_scatter_c(float (*sums)[4], const lg_lookup_grid *grid,
                              const lg_span_image *image, int64_t first, int64_t end)
{
    if (grid->axes == 3)
        scatter(sums, *grid, 3, image, first, end);
    else
        scatter(sums, *grid, 4, image, first, end);
}

static float *plane_of(lg_op_plane plane, int64_t b)
{
    return plane.data ? plane.data + b * plane.batch : NULL;
}

static lg_span_image image_of(const lg_lookup_job *job, int64_t b)
{
    lg_span_image image;
    for (int a = 0; a < 4; a++) {
        image.in[a] = plane_of(job->in[a], b);
        image.din[a] = plane_of(job->din[a], b);
    }
    for (int c = 0; c < 3; c++) {
        image.out[c] = plane_of(job->out[c], b);
        image.dout[c] = plane_of(job->dout[c], b);
    }
    return image;
}

static int each_image(const lg_lookup_job *job, lg_span_lookup *loop)
{
    for (int64_t b = 0; b < job->batch; b++) {
        const lg_span_image image = image_of(job, b);
        loop(job, &image, 0);
    }
    return 0;
}

static int forward(const void *job, const lg_op_context *context)
{
    return each_image(job, context->spans->lookup);
}

static int input_gradient(const void *job, const lg_op_context *context)
{
    return each_image(job, context->spans->lookup_slopes);
}

/* The sums keep a node's channels together, so that one vector addition updates it. */
static size_t sums_bytes(const void *job)
{
    return ((const lg_lookup_job *)job)->grid.size * sizeof(float[4]);
}

static void add_sums(const lg_lookup_job *job, const float *restrict sums)
{
    float *restrict red = job->dtable[0], *restrict green = job->dtable[1];
    float *restrict blue = job->dtable[2];
    for (int64_t node = 0; node < job->grid.size; node++) {
        red[node] += sums[4 * node];
        green[node] += sums[4 * node + 1];
        blue[node] += sums[4 * node + 2];
    }
}

static int table_gradient(const void *opaque, const lg_op_context *context)
{
    const lg_lookup_job *job = opaque;
    const int64_t total = job->batch * job->pixels;
    const int64_t per_sum = job->grid.size > PIXELS_PER_SUM ? job->grid.size : PIXELS_PER_SUM;
    for (int64_t done = 0; done < total;) {
        memset(context->scratch, 0, sums_bytes(job));
        for (const int64_t end = lg_span_min(done + per_sum, total); done < end;) {
            const lg_span_image image = image_of(job, done / job->pixels);
            const int64_t first = done % job->pixels;
            const int64_t n = lg_span_min(job->pixels - first, end - done);
            context->spans->lookup_scatter(context->scratch, &job->grid, &image, first, first + n);
            done += n;
        }
        add_sums(job, context->scratch);
    }
    return 0;
}

const lg_op_kernel lg_c_lookup_forward = {forward, NULL};
const lg_op_kernel lg_c_lookup_input_gradient = {input_gradient, NULL};
const lg_op_kernel lg_c_lookup_table_gradient = {table_gradient, sums_bytes};
