#include "invert/solve.h"

#include <math.h>

enum {
    MOST_STEPS = 16,
    MOST_RETREATS = 3
};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The same walk from corner to corner as lg_find_tetrahedron's. */
static void tetrahedral(const lg_lattice *table, const lg_node *corner, const double part[3],
                        double value[3], double slope[3][3])
{
    const int upper = part[1] > part[0], lower = !upper;
    const int first = part[2] > part[upper] ? 2 : upper, last = part[2] > part[lower] ? lower : 2;
    const int order[3] = {first, 3 - first - last, last};
    for (int c = 0; c < 3; c++)
        value[c] = corner->rgb[c];
    for (int i = 0; i < 3; i++) {
        const int axis = order[i];
        const lg_node *next = corner + table->stride[axis];
        for (int c = 0; c < 3; c++) {
            slope[axis][c] = (double)next->rgb[c] - corner->rgb[c];
            value[c] += part[axis] * slope[axis][c];
        }
        corner = next;
    }
}

static void trilinear(const lg_lattice *table, const lg_node *corner, const double part[3],
                      double value[3], double slope[3][3])
{
    const int green = table->stride[1], blue = table->stride[2];
    for (int c = 0; c < 3; c++) {
        double along[4], across[4]; /* at each of the four edges that run along red */
        for (int edge = 0; edge < 4; edge++) {
            const lg_node *from = corner + (edge & 1) * green + (edge >> 1) * blue;
            along[edge] = (double)from[1].rgb[c] - from[0].rgb[c];
            across[edge] = from[0].rgb[c] + part[0] * along[edge];
        }
        const double g = part[1], b = part[2];
        const double low = across[0] + g * (across[1] - across[0]);
        slope[0][c] = (1 - b) * (along[0] + g * (along[1] - along[0])) +
                      b * (along[2] + g * (along[3] - along[2]));
        slope[1][c] = (1 - b) * (across[1] - across[0]) + b * (across[3] - across[2]);
        slope[2][c] = across[2] + g * (across[3] - across[2]) - low;
        value[c] = low + b * slope[2][c];
    }
}

lg_preimage lg_preimage_at(const lg_solver_goal *goal, const double at[3])
{
    const lg_lattice *table = goal->table;
    const lg_node *corner = table->nodes;
    lg_preimage p;
    double part[3], value[3];
    for (int axis = 0; axis < 3; axis++) {
        const double last = table->last[axis];
        p.at[axis] = at[axis] > last ? last : at[axis] > 0 ? at[axis] : 0;
        const int cell = (int)p.at[axis] - (p.at[axis] == last);
        part[axis] = p.at[axis] - cell;
        corner += cell * table->stride[axis];
    }
    if (table->lookup == LG_LOOKUP_TRILINEAR)
        trilinear(table, corner, part, value, p.slope);
    else
        tetrahedral(table, corner, part, value, p.slope);
    for (int c = 0; c < 3; c++)
        p.miss[c] = goal->target[c] - value[c];
    p.squared_miss = dot(p.miss, p.miss);
    return p;
}

bool lg_preimage_hits(const lg_preimage *p, const lg_solver_goal *goal)
{
    return fabs(p->miss[0]) <= goal->tolerance[0] && fabs(p->miss[1]) <= goal->tolerance[1] &&
           fabs(p->miss[2]) <= goal->tolerance[2];
}

/* Solves the normal equations for the axes that are not `held`. `damping` is a share of their
 * trace. Returns by how much the move should lessen the squared miss. */
static double gauss_newton(const lg_preimage *p, const bool held[3], double damping, double move[3])
{
    double m[3][3], pull[3];
    for (int i = 0; i < 3; i++) {
        pull[i] = held[i] ? 0 : dot(p->slope[i], p->miss);
        for (int j = i; j < 3; j++)
            m[i][j] = i != j && (held[i] || held[j]) ? 0 : dot(p->slope[i], p->slope[j]);
    }
    const double trace = m[0][0] + m[1][1] + m[2][2];
    for (int i = 0; i < 3; i++)
        m[i][i] += damping * trace + 1e-60;
    /* The matrix is positive definite, so elimination needs no pivoting. */
    const double l10 = m[0][1] / m[0][0], l20 = m[0][2] / m[0][0];
    const double d1 = m[1][1] - l10 * m[0][1], e = m[1][2] - l10 * m[0][2], l21 = e / d1;
    const double d2 = m[2][2] - l20 * m[0][2] - l21 * e, y1 = pull[1] - l10 * pull[0];
    move[2] = (pull[2] - l20 * pull[0] - l21 * y1) / d2;
    move[1] = y1 / d1 - l21 * move[2];
    move[0] = pull[0] / m[0][0] - l10 * move[1] - l20 * move[2];
    return dot(move, pull);
}

/* An axis is held at an edge of the table that the move would cross. */
static double plan_move(const lg_preimage *p, const lg_lattice *table, double damping,
                        double move[3])
{
    bool held[3];
    for (int axis = 0; axis < 3; axis++) {
        const double pull = dot(p->slope[axis], p->miss);
        held[axis] = p->at[axis] == (pull < 0 ? 0 : table->last[axis]);
    }
    for (;;) {
        const double gain = gauss_newton(p, held, damping, move);
        bool blocked = false;
        for (int axis = 0; axis < 3; axis++)
            if (!held[axis] && p->at[axis] == (move[axis] < 0 ? 0 : table->last[axis]))
                held[axis] = blocked = true;
        if (!blocked)
            return gain;
    }
}

/* Takes the longest share of the move that comes nearer. */
static bool advance(lg_preimage *p, const lg_solver_goal *goal, const double move[3])
{
    double share = 1;
    for (int retreats = 0; retreats <= MOST_RETREATS; retreats++) {
        const double at[3] = {p->at[0] + share * move[0], p->at[1] + share * move[1],
                              p->at[2] + share * move[2]};
        const lg_preimage next = lg_preimage_at(goal, at);
        if (next.squared_miss < p->squared_miss) {
            *p = next;
            return true;
        }
        share *= 0.3;
    }
    return false;
}

lg_preimage lg_preimage_find(const lg_solver_goal *goal, const double start[3])
{
    lg_preimage p = lg_preimage_at(goal, start);
    for (int step = 0; step < MOST_STEPS && !lg_preimage_hits(&p, goal); step++) {
        double move[3];
        const double before = p.squared_miss;
        if (!(plan_move(&p, goal->table, 1e-8, move) > 1e-3 * before) || !advance(&p, goal, move) ||
            p.squared_miss > 0.999 * before)
            break;
    }
    return p;
}

void lg_preimage_extrapolate(const lg_preimage *p, double move[3])
{
    gauss_newton(p, (bool[3]){false}, 1e-5, move);
}
