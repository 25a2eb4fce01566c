/* Inverts a 3D table by solving for each node of another. A node is first tried from the grey that
 * resembles it. One that misses is tried again from better starts: the table's own nodes, and then
 * its neighbours' answers. Time is bounded by the two sizes, whatever the table holds. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "invert/grid.h"
#include "invert/solve.h"

typedef struct answer {
    float at[3];     /* in cells of the table */
    float output[3]; /* what the table gives there */
    float miss;      /* the distance from there to the node; 0 for a hit */
} answer;

typedef struct inversion {
    const lg_uneven_table *table;
    lg_inverse_grid grid;
    answer *answers;
} inversion;

/* The wider of the cells on either side of a node. */
static double cell_width(const lg_inverse_grid *grid, int channel, int node)
{
    const float *at = &grid->outputs[channel][node];
    const double below = node > 0 ? (double)at[0] - at[-1] : 0,
                 above = node < grid->size - 1 ? (double)at[1] - at[0] : 0;
    return below > above ? below : above;
}

/* A clipped table gives its most extreme value for many inputs. Aiming just short of that value
 * finds the input at which the clipping begins. */
static lg_solver_goal goal_of(const inversion *v, const int node[3])
{
    lg_solver_goal goal = {.table = &v->table->lattice};
    for (int c = 0; c < 3; c++) {
        const double width = cell_width(&v->grid, c, node[c]);
        const int inwards = (node[c] == 0) - (node[c] == v->grid.size - 1);
        goal.target[c] = v->grid.outputs[c][node[c]] + 1e-3 * width * inwards;
        goal.tolerance[c] = 2e-4 * width;
    }
    return goal;
}

static answer *answer_of(const inversion *v, const int node[3])
{
    return &v->answers[(node[2] * v->grid.size + node[1]) * v->grid.size + node[0]];
}

static void node_of(const inversion *v, int index, int node[3])
{
    node[0] = index % v->grid.size;
    node[1] = index / v->grid.size % v->grid.size;
    node[2] = index / v->grid.size / v->grid.size;
}

static answer solve(const lg_solver_goal *goal, const float start[3])
{
    const lg_preimage p = lg_preimage_find(goal, (double[]){start[0], start[1], start[2]});
    answer a = {.miss = lg_preimage_hits(&p, goal) ? 0 : (float)sqrt(p.squared_miss)};
    for (int c = 0; c < 3; c++) {
        a.at[c] = (float)p.at[c];
        a.output[c] = (float)(goal->target[c] - p.miss[c]);
    }
    return a;
}

/* Only a clear gain counts, or answers that are equally near would differ from node to node. */
static bool is_nearer(double miss, const answer *a)
{
    return miss < 0.97 * a->miss;
}

static double distance(const lg_solver_goal *goal, const float rgb[3])
{
    double sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (goal->target[c] - rgb[c]) * (goal->target[c] - rgb[c]);
    return sqrt(sum);
}

static void retry(const lg_solver_goal *goal, const float start[3], answer *a)
{
    const answer other = solve(goal, start);
    if (is_nearer(other.miss, a))
        *a = other;
}

static void solve_from_greys(const inversion *v, int count)
{
    for (int i = 0; i < count; i++) {
        int node[3];
        node_of(v, i, node);
        const lg_solver_goal goal = goal_of(v, node);
        const float start[3] = {v->grid.guesses[0][node[0]], v->grid.guesses[1][node[1]],
                                v->grid.guesses[2][node[2]]};
        v->answers[i] = solve(&goal, start);
    }
}

static int nearest_node(const lg_inverse_grid *grid, int channel, float value)
{
    const float *outputs = grid->outputs[channel];
    int low = 0, high = grid->size - 1;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(outputs[middle] <= value ? &low : &high) = middle;
    }
    return value - outputs[low] <= outputs[high] - value ? low : high;
}

static void retry_from_table(const inversion *v)
{
    const lg_lattice *lattice = &v->table->lattice;
    const int count = lattice->stride[2] * ((int)lattice->last[2] + 1);
    for (int i = 0; i < count; i++) {
        const float *rgb = lattice->nodes[i].rgb;
        const int node[3] = {nearest_node(&v->grid, 0, rgb[0]), nearest_node(&v->grid, 1, rgb[1]),
                             nearest_node(&v->grid, 2, rgb[2])};
        answer *a = answer_of(v, node);
        const lg_solver_goal goal = goal_of(v, node);
        const int blue = i / lattice->stride[2],
                  green = i % lattice->stride[2] / lattice->stride[1];
        if (is_nearer(distance(&goal, rgb), a))
            retry(&goal, (float[]){(float)(i % lattice->stride[1]), (float)green, (float)blue}, a);
    }
}

/* Goes through the nodes in one direction, 1 or -1, so that a good answer spreads that way. */
static void retry_from_neighbors(const inversion *v, int count, int direction)
{
    const int size = v->grid.size, strides[3] = {1, size, size * size};
    for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count; i += direction) {
        answer *a = &v->answers[i];
        if (a->miss == 0)
            continue;
        int node[3];
        node_of(v, i, node);
        const lg_solver_goal goal = goal_of(v, node);
        for (int axis = 0; axis < 3 && a->miss > 0; axis++) {
            if (node[axis] == (direction > 0 ? 0 : size - 1))
                continue;
            const answer *neighbor = a - direction * strides[axis];
            if (neighbor->miss == 0 || is_nearer(distance(&goal, neighbor->output), a))
                retry(&goal, neighbor->at, a);
        }
    }
}

/* A node just outside what the table reaches shares cells with colours inside. For their sake it
 * takes the input that would reach it if the table went on. */
static void extrapolate(const inversion *v, const int node[3], const answer *a, double at[3])
{
    const float *last = v->table->lattice.last;
    double reach = 0;
    bool on_edge = false;
    for (int c = 0; c < 3; c++) {
        reach += cell_width(&v->grid, c, node[c]);
        on_edge |= a->at[c] == 0 || a->at[c] == last[c];
    }
    if (!on_edge || a->miss > reach)
        return;
    const lg_solver_goal goal = goal_of(v, node);
    const lg_preimage p = lg_preimage_at(&goal, at);
    double move[3], excess = 1;
    lg_preimage_extrapolate(&p, move);
    for (int axis = 0; axis < 3; axis++)
        excess = fmax(excess, fabs(move[axis]) / (0.25 * last[axis]));
    for (int axis = 0; axis < 3 && isfinite(move[0] + move[1] + move[2]); axis++)
        at[axis] += move[axis] / excess;
}

static float input_at(const lg_uneven_table *table, int axis, double at)
{
    const int last = (int)table->lattice.last[axis];
    const int cell = at < 0 ? 0 : at >= last ? last - 1 : (int)at;
    const float *inputs = &table->inputs[axis][cell];
    return (float)(inputs[0] + (at - cell) * ((double)inputs[1] - inputs[0]));
}

static lg_status make_lut(const inversion *v, int count, float *values, lg_lut **inverse,
                          lg_error *error)
{
    for (int i = 0; i < count; i++) {
        const answer *a = &v->answers[i];
        double at[3] = {a->at[0], a->at[1], a->at[2]};
        int node[3];
        node_of(v, i, node);
        if (a->miss > 0)
            extrapolate(v, node, a, at);
        for (int axis = 0; axis < 3; axis++)
            values[3 * i + axis] = input_at(v->table, axis, at[axis]);
    }
    const int size = v->grid.size;
    float positions[3 * LG_LARGEST_INVERSE], shares[3 * LG_LARGEST_INVERSE];
    for (int node = 0; node < size; node++) {
        for (int c = 0; c < 3; c++) {
            positions[3 * node + c] = v->grid.outputs[c][node];
            shares[3 * node + c] = (float)node / (float)(size - 1);
        }
    }
    const lg_table shaper = {sizeof shaper, 1, {size}, shares, .positions = positions};
    const lg_table table = {sizeof table, 3, {size, size, size}, .values = values};
    return lg_lut_create(&shaper, &table, inverse, error);
}

lg_status lg_invert_table(const lg_uneven_table *table, lg_lut **inverse, lg_error *error)
{
    inversion v = {.table = table};
    lg_inverse_grid_choose(&table->lattice, &v.grid);
    const int count = v.grid.size * v.grid.size * v.grid.size;
    v.answers = calloc(count, sizeof *v.answers);
    float *values = calloc(count, sizeof(float[3]));
    lg_status status;
    if (v.answers && values) {
        solve_from_greys(&v, count);
        retry_from_table(&v);
        retry_from_neighbors(&v, count, 1);
        retry_from_neighbors(&v, count, -1);
        status = make_lut(&v, count, values, inverse, error);
    } else {
        status = lg_fail_memory(error);
    }
    free(v.answers);
    free(values);
    return status;
}
