/* lg_stiffness_at for a whole line of nodes at once. Across the line all nodes have the same
 * neighbours, so each term is a plain loop that the compiler vectorises. */
#include "math/network.h"

static inline void add_difference(float *restrict to, float weight, const float *x, lg_neighbours n,
                                  int size)
{
    for (int i = 0; i < size; i++)
        to[i] += weight * lg_second_difference(x + i, n);
}

/* The pure fourth difference on an axis across the line, which lies `at` that node of it. */
static inline void bend_across(float *restrict bent, const float *x, int at, int step, int size)
{
    for (int k = -1; k <= 1; k++)
        if (at + k > 0 && at + k < size - 1)
            add_difference(bent, k ? -1 : 2, x + k * step, (lg_neighbours){-step, step}, size);
}

static void stiffen_line(const lg_stiffness_job *job, int row)
{
    const int size = job->columns;
    if (size < 2) /* a single node has no differences */
        return;
    const int y = row % size, z = row / size % size;
    const lg_neighbours along_y = lg_neighbours_of(y, size, size);
    const lg_neighbours along_z = lg_neighbours_of(z, size, size * size);
    const float *x = job->x + row * size;
    /* Second differences: across the line, and along it. Each has a spare node at either end. */
    float padded[2][LG_MAX_STIFF_SIZE + 2] = {0}, *across = padded[0] + 1, *along = padded[1] + 1;
    float bent[LG_MAX_STIFF_SIZE];
    for (int i = 0; i < size; i++) {
        const float in_y = lg_second_difference(x + i, along_y);
        across[i] = in_y + lg_second_difference(x + i, along_z);
        bent[i] = 4 * in_y;
    }
    add_difference(bent, -2, x + along_z.before, along_y, size);
    add_difference(bent, -2, x + along_z.after, along_y, size);
    bend_across(bent, x, y, size, size);
    bend_across(bent, x, z, size * size, size);

    const lg_neighbours next = {-1, 1};
    across[-1] = across[0];
    across[size] = across[size - 1];
    for (int i = 1; i < size - 1; i++)
        along[i] = lg_second_difference(x + i, next);
    float *out = job->out + row * size;
    for (int i = 0; i < size; i++) {
        const float with_x =
            lg_second_difference(along + i, next) + 2 * lg_second_difference(across + i, next);
        out[i] += job->bending * (bent[i] + with_x) + job->stretching * (across[i] + along[i]);
    }
    out[0] += job->stretching * (x[0] - x[1]);
    out[size - 1] += job->stretching * (x[size - 1] - x[size - 2]);
}

static int run_stiffness(const void *opaque, const lg_op_context *context)
{
    (void)context;
    const lg_stiffness_job job = *(const lg_stiffness_job *)opaque;
    for (int row = 0; row < job.rows; row++)
        stiffen_line(&job, row);
    return 0;
}

const lg_op_kernel lg_c_stiffness = {run_stiffness, NULL};
