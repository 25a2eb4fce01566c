/* The small layers, losses and solvers. learn.h describes each job. */
#ifndef LG_MATH_NETWORK_H
#define LG_MATH_NETWORK_H

#include <math.h>

#include "learn.h"
#include "math/lanes.h"

LG_INLINE void lg_sum_at(const lg_sum_job *job, int row, int column)
{
    const float a = job->a[row * job->a_stride + column];
    const float b = job->b ? job->b[row * job->b_stride + column] : 0;
    job->out[row * job->out_stride + column] = job->subtract ? a - b : a + b;
}

LG_INLINE void lg_scale_at(const lg_scale_job *job, int row, int column)
{
    job->x[row * job->columns + column] *= job->factors[column];
}

LG_INLINE void lg_neutralize_at(const lg_neutralize_job *job, int row, int column)
{
    const int n = job->columns, start = 3 * n * row + column;
    const float x[3] = {job->x[start], job->x[start + n], job->x[start + 2 * n]};
    const float mean = (x[0] + x[1] + x[2]) / 3, share = job->greyness[row];
    LG_UNROLL
    for (int c = 0; c < 3; c++)
        job->out[start + c * n] =
            (job->accumulate ? job->out[start + c * n] : 0) + (1 - share) * x[c] + share * mean;
}

LG_INLINE float lg_row_dot(const float *a, const float *b, int count, int lane)
{
    float sum = 0;
    for (int i = lane; i < count; i += LG_ROW_LANES)
        sum += a[i] * b[i];
    return lg_sum_lanes(sum);
}

LG_INLINE float lg_inverse_rms(const float *x, int count, int lane)
{
    return 1 / sqrtf(lg_row_dot(x, x, count, lane) / (float)count + 1e-2f);
}

LG_INLINE void lg_normalize_row(const lg_normalize_job *job, int row, int lane)
{
    const int n = job->columns, start = row * n;
    const float scale = lg_inverse_rms(job->x + start, n, lane);
    for (int i = start + lane; i < start + n; i += LG_ROW_LANES)
        job->out[i] = job->x[i] * scale;
}

LG_INLINE void lg_normalize_gradient_row(const lg_normalize_job *job, int row, int lane)
{
    const int n = job->columns, start = row * n;
    const float scale = lg_inverse_rms(job->x + start, n, lane);
    const float along = lg_row_dot(job->dout + start, job->out + start, n, lane) / (float)n;
    for (int i = start + lane; i < start + n; i += LG_ROW_LANES)
        job->dx[i] += scale * (job->dout[i] - along * job->out[i]);
}

/* The log of the mean squared error. Like PSNR, it weighs easy and hard pictures equally. */
LG_INLINE void lg_log_error_row(const lg_log_error_job *job, int row, int lane)
{
    const int n = job->columns, start = row * n;
    const float square =
        lg_row_dot(job->x + start, job->x + start, n, lane) / (float)n + job->floor;
    const float slope = 2 * job->weight / (square * (float)n);
    for (int i = start + lane; job->dx && i < start + n; i += LG_ROW_LANES)
        job->dx[i] += slope * job->x[i];
    if (lane == 0)
        job->loss[row] = logf(square);
}

/* How far the identity plus this table falls from node `i` to the next along `step`. */
LG_INLINE float lg_fall(const float *table, int i, int step, int size)
{
    return lg_max(table[i] - table[i + step] - 1 / (float)(size - 1), 0);
}

/* Each lane takes whole lines along the channel's own axis. */
LG_INLINE void lg_reversal_row(const lg_reversal_job *job, int row, int lane)
{
    const int size = job->size, step = row % 3 == 0 ? 1 : row % 3 == 1 ? size : size * size;
    float sum = 0;
    for (int line = lane; line < size * size; line += LG_ROW_LANES) {
        const int start = row * job->columns + line % step + line / step * step * size;
        for (int i = start; i < start + (size - 1) * step; i += step) {
            const float fall = lg_fall(job->x, i, step, size);
            if (fall > 0 && job->dx) {
                job->dx[i] += 2 * job->weight * fall;
                job->dx[i + step] -= 2 * job->weight * fall;
            }
            sum += fall > 0 ? fall * fall : 0;
        }
    }
    sum = lg_sum_lanes(sum);
    if (lane == 0)
        job->loss[row] = sum;
}

/* Offsets to a node's two neighbours on one axis; 0 where the cube ends. */
typedef struct lg_neighbours {
    int before, after;
} lg_neighbours;

LG_INLINE lg_neighbours lg_neighbours_of(int at, int size, int step)
{
    const lg_neighbours n = {at > 0 ? -step : 0, at < size - 1 ? step : 0};
    return n;
}

LG_INLINE float lg_second_difference(const float *x, lg_neighbours n)
{
    return 2 * x[0] - x[n.before] - x[n.after];
}

/* Free boundaries: only second differences wholly inside the cube count, so a table extrapolates
 * linearly where it has no data. */
LG_INLINE void lg_stiffness_at(const lg_stiffness_job *job, int row, int column)
{
    const int size = job->columns, at[3] = {column, row % size, row / size % size};
    const int step[3] = {1, size, size * size};
    const float *x = job->x + row * size + column;
    lg_neighbours n[3];
    LG_UNROLL
    for (int a = 0; a < 3; a++)
        n[a] = lg_neighbours_of(at[a], size, step[a]);
    float bent = 0, stretched = 0;
    LG_UNROLL
    for (int a = 0; a < 3; a++) {
        const lg_neighbours along = n[a], across = n[(a + 1) % 3];
        const float here = lg_second_difference(x, along);
        stretched += here;
        bent += along.before && along.after ? 2 * here : 0;
        bent -=
            at[a] > 1 ? lg_second_difference(x - step[a], (lg_neighbours){-step[a], step[a]}) : 0;
        bent -= at[a] < size - 2
                    ? lg_second_difference(x + step[a], (lg_neighbours){-step[a], step[a]})
                    : 0;
        bent += 2 * (2 * here - lg_second_difference(x + across.before, along) -
                     lg_second_difference(x + across.after, along));
    }
    job->out[row * size + column] += job->bending * bent + job->stretching * stretched;
}

LG_INLINE void lg_adam_at(const lg_adam_job *job, int row, int i)
{
    (void)row;
    /* The small terms keep idle weights' means out of the denormals, which are slow. */
    const float g = job->gradient[i] + 1e-15f;
    const float mean = job->mean[i] + job->mean_share * (g - job->mean[i]);
    const float square = job->square[i] + job->square_share * (g * g - job->square[i]);
    const float step = mean / (sqrtf(square) + job->epsilon) + job->decay * job->weights[i];
    const float weight = job->weights[i] - job->rate * step;
    job->mean[i] = mean;
    job->square[i] = square;
    job->weights[i] = weight;
    job->average[i] += job->average_share * (weight - job->average[i]);
}

LG_INLINE void lg_descent_row(const lg_descent_job *job, int row, int lane)
{
    const int n = job->columns;
    const float *image = job->image + row * n, *inverse = job->inverse_diagonal;
    float *x = job->x + row * n, *r = job->residual + row * n, *p = job->direction + row * n;
    const float curvature = lg_row_dot(p, image, n, lane), slope = lg_row_dot(p, r, n, lane);
    const float length = job->first ? 1 : curvature > 1e-30f ? slope / curvature : 0;
    float energy = 0;
    for (int i = lane; i < n; i += LG_ROW_LANES) {
        x[i] += job->first ? 0 : length * p[i];
        r[i] -= length * image[i];
        energy += r[i] * r[i] * inverse[i];
    }
    energy = lg_sum_lanes(energy);
    const float keep = !job->first && slope > 1e-30f ? energy / slope : 0;
    for (int i = lane; i < n; i += LG_ROW_LANES)
        p[i] = r[i] * inverse[i] + keep * p[i];
}

#endif
