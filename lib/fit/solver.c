/* Conjugate gradients on the normal equations, whose matrix is the trilinear operator followed by
 * its transpose. Each grid starts from the solution on one half as fine, which quickly fills in
 * colours that are far from any example. */
#include "fit/solver.h"

#include "learn/model.h"

enum {
    COARSEST = 3,
    ITERATIONS = 40
};

_Static_assert(LG_MAX_FIT_SIZE <= LG_MAX_STIFF_SIZE, "the stiffness kernel must take every table");

/* The weight of first differences, relative to the bending energy. It settles what bending leaves
 * free, such as colour when all examples are grey. */
#define STRETCHING 0.3f

typedef struct problem {
    lg_engine *engine;
    const lg_cloud *cloud;
    float *colors, *changes, *weights, *values; /* on the device */
    float smoothing;
} problem;

typedef struct level {
    int size, count;
    float bending, stretching;
    float *table;
} level;

static float *take(const problem *p, int count)
{
    return lg_engine_take_zeros(p->engine, 3 * sizeof(float) * count);
}

static void look_up(lg_engine *e, float *out, float *colors, int count, float *table, int size)
{
    const lg_tensor to = LG_TENSOR(out, LG_DTYPE_F32, 1, 3, count);
    const lg_tensor from = LG_TENSOR(colors, LG_DTYPE_F32, 1, 3, count);
    const lg_tensor nodes = LG_TENSOR(table, LG_DTYPE_F32, 3, size, size, size);
    lg_engine_call(e, lg_trilinear_forward, &to, &from, &nodes, 1 / (float)(size - 1));
}

/* Multiplies p->values by the points' weights, and scatters them onto the nodes. */
static void scatter(const problem *p, const level *l, float *out)
{
    const int count = p->cloud->count;
    const lg_tensor values = LG_TENSOR(p->values, LG_DTYPE_F32, 1, 3, count);
    const lg_tensor colors = LG_TENSOR(p->colors, LG_DTYPE_F32, 1, 3, count);
    const lg_tensor nodes = LG_TENSOR(out, LG_DTYPE_F32, 3, l->size, l->size, l->size);
    lg_engine_run(p->engine, scale, 3, count, p->values, p->weights);
    lg_engine_zero(p->engine, out, 3 * sizeof(float) * l->count);
    lg_engine_call(p->engine, lg_trilinear_backward, NULL, &nodes, &values, &colors, NULL,
                   1 / (float)(l->size - 1));
}

static void multiply(const problem *p, const level *l, float *out, float *x)
{
    look_up(p->engine, p->values, p->colors, p->cloud->count, x, l->size);
    scatter(p, l, out);
    lg_engine_run(p->engine, stiffness, 3 * l->size * l->size, l->size, out, x, l->bending,
                  l->stretching);
}

/* The Jacobi preconditioner. It uses an interior node's stiffness for every node. */
static float *inverse_diagonal(const problem *p, const level *l, float *host)
{
    const lg_cloud *cloud = p->cloud;
    const int size = l->size, count = cloud->count;
    const lg_lookup_grid grid = lg_cube_grid(size);
    for (int i = 0; i < l->count; i++)
        host[i] = 42 * l->bending + 6 * l->stretching;
    for (int i = 0; i < count; i++) {
        const float *at = cloud->colors + i, color[3] = {at[0], at[count], at[2 * count]};
        const lg_lookup_cell cell = lg_lookup_locate(&grid, 3, color, false);
        float shares[8];
        lg_lookup_weights(shares, 3, cell.fraction, 1);
        for (int k = 0; k < 8; k++)
            host[cell.origin + lg_lookup_corner(grid.pitch, k)] +=
                cloud->weights[i] * shares[k] * shares[k];
    }
    for (int i = 0; i < l->count; i++)
        host[i] = 1 / host[i];
    return lg_engine_take_copy(p->engine, host, l->count * sizeof *host);
}

/* `host` has room for a table. */
static level refine(const problem *p, const level *coarse, int size, float *host)
{
    lg_engine *e = p->engine;
    const float cells = (float)(size - 1); /* the energies are those of the continuous table */
    level l = {size, size * size * size, p->smoothing * cells, STRETCHING * p->smoothing / cells,
               NULL};
    l.table = take(p, l.count);
    const int kept = e->taken;
    float *residual = take(p, l.count), *direction = take(p, l.count), *image = take(p, l.count);
    if (coarse->table) {
        lg_cube_colors(host, size, 1);
        lg_engine_copy(e, image, host, 3 * sizeof *host * l.count);
        look_up(e, l.table, image, l.count, coarse->table, coarse->size);
    }
    const float *inverse = inverse_diagonal(p, &l, host);
    lg_engine_run(e, sum, 1, 3 * p->cloud->count, p->values, .a = p->changes);
    scatter(p, &l, residual);
    for (int i = 0; i <= ITERATIONS; i++) {
        multiply(p, &l, image, i ? direction : l.table);
        lg_engine_run(e, descent, 3, l.count, l.table, residual, direction, image, inverse, i == 0);
    }
    e->taken = kept;
    return l;
}

lg_status lg_solve(lg_device device, lg_cpu_level cpu_level, const lg_cloud *cloud, float smoothing,
                   int size, float *table, lg_error *error)
{
    lg_engine engine, *e = &engine;
    lg_engine_open(e, device, cpu_level);
    const size_t bytes = cloud->count * sizeof(float);
    problem p = {e, cloud, .smoothing = smoothing};
    p.colors = lg_engine_take_copy(e, cloud->colors, 3 * bytes);
    p.changes = lg_engine_take_copy(e, cloud->changes, 3 * bytes);
    p.weights = lg_engine_take_copy(e, cloud->weights, bytes);
    p.values = take(&p, cloud->count);
    level l = {0};
    for (int next = COARSEST; l.size < size; next = 2 * next - 1)
        l = refine(&p, &l, next < size ? next : size, table);
    lg_engine_copy(e, table, l.table, 3 * sizeof *table * l.count);
    const lg_status status = lg_engine_status(e, error);
    lg_engine_close(e);
    return status;
}
