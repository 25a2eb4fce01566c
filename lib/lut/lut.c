#include "lut/lut.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"

static lg_status take_shape(const lg_table *from, lg_stored_table *to, lg_error *error)
{
    if (from->dimensions != 1 && from->dimensions != 3)
        return lg_fail(error, LG_ERROR_ARGUMENT, "a table has 1 or 3 dimensions, not %d",
                       from->dimensions);
    if (!from->values)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the table has no values");
    if (from->positions && from->dimensions != 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "only a 1D table takes positions");

    const int largest = from->dimensions == 1 ? LG_MAX_1D_SIZE : LG_MAX_3D_SIZE;
    to->dimensions = from->dimensions;
    for (int axis = 0; axis < 3; axis++) {
        const int size = to->size[axis] = axis < from->dimensions ? from->size[axis] : 1;
        if (axis < from->dimensions && (size < 2 || size > largest))
            return lg_fail(error, size < 2 ? LG_ERROR_ARGUMENT : LG_ERROR_LIMIT,
                           "a %dD table has 2 to %d nodes a side, not %d", from->dimensions,
                           largest, size);

        const float low = from->domain_min[axis];
        const float high = low == 0 && from->domain_max[axis] == 0 ? 1 : from->domain_max[axis];
        if (!(high - low >= FLT_MIN && high - low <= FLT_MAX))
            return lg_fail(error, LG_ERROR_ARGUMENT, "the table's domain is empty or not finite");
        to->domain_min[axis] = low;
        to->domain_max[axis] = high;
    }
    return LG_OK;
}

static lg_status copy_triples(lg_node *to, const float *from, size_t count, const char *what,
                              lg_error *error)
{
    for (size_t i = 0; i < count; i++, from += 3) {
        if (!isfinite(from[0]) || !isfinite(from[1]) || !isfinite(from[2]))
            return lg_fail(error, LG_ERROR_ARGUMENT, "the table's %s %zu is not finite", what, i);
        to[i] = (lg_node){{from[0], from[1], from[2]}, 0};
    }
    return LG_OK;
}

static lg_status store_table(const lg_table *theirs, lg_stored_table *to, lg_error *error)
{
    lg_table from;
    LG_TRY(lg_sized_read(&from, sizeof from, theirs, "lg_table", error));
    LG_TRY(take_shape(&from, to, error));

    const size_t slice = (size_t)to->size[0] * to->size[1], count = slice * to->size[2];
    const size_t padded = count + (to->dimensions == 3 ? 1 + to->size[0] + slice : 1);
    const size_t total = padded + (from.positions ? count : 0);
    _Static_assert(_Alignof(lg_node) <= _Alignof(max_align_t), "calloc must align the nodes");
    to->nodes = calloc(total, sizeof(lg_node));
    if (!to->nodes)
        return lg_fail_memory(error);
    to->bytes = total * sizeof(lg_node);
    LG_TRY(copy_triples(to->nodes, from.values, count, "value", error));
    if (!from.positions)
        return LG_OK;

    to->positions = to->nodes + padded;
    LG_TRY(copy_triples(to->positions, from.positions, count, "position", error));
    for (size_t i = 3; i < 3 * count; i++)
        if (from.positions[i] < from.positions[i - 3])
            return lg_fail(error, LG_ERROR_ARGUMENT, "the table's positions fall at node %zu",
                           i / 3);
    return LG_OK;
}

static lg_status store_tables(lg_lut *lut, const lg_table *shaper, const lg_table *table,
                              lg_error *error)
{
    if (shaper) {
        LG_TRY(store_table(shaper, &lut->tables[lut->table_count++], error));
        if (lut->tables[0].dimensions != 1)
            return lg_fail(error, LG_ERROR_ARGUMENT, "a shaper must be a 1D table");
    }
    return store_table(table, &lut->tables[lut->table_count++], error);
}

lg_status lg_lut_create(const lg_table *shaper, const lg_table *table, lg_lut **lut,
                        lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(table, error);
    lg_lut *made = calloc(1, sizeof *made);
    if (!made)
        return lg_fail_memory(error);
    atomic_init(&made->references, 1);
    made->tables[0].owner = made->tables[1].owner = made;
    made->notes.kind = LG_FILE_LUT;
    const lg_status status = store_tables(made, shaper, table, error);
    if (status == LG_OK)
        *lut = made;
    else
        lg_lut_destroy(made);
    return status;
}

lg_lut *lg_lut_share(const lg_lut *lut)
{
    lg_lut *shared = (lg_lut *)lut; /* only its atomic fields ever change */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void lg_lut_destroy(lg_lut *lut)
{
    if (!lut || atomic_fetch_sub(&lut->references, 1) > 1)
        return;
    for (int t = 0; t < lut->table_count; t++) {
        free(lut->tables[t].nodes);
        free(lut->tables[t].edges);
        for (lg_folded_edges *folded = lut->tables[t].folded, *next; folded; folded = next) {
            next = folded->next;
            free(folded);
        }
    }
    free(lut);
}

lg_lattice lg_table_lattice(const lg_stored_table *table, lg_lookup lookup_3d)
{
    const int *size = table->size;
    lg_lattice lattice = {.nodes = table->nodes, .stride = {1, 1, 1}, .lookup = LG_LOOKUP_CURVES};
    if (table->dimensions == 3) {
        lattice.stride[1] = size[0];
        lattice.stride[2] = size[0] * size[1];
        lattice.lookup = lookup_3d;
    } else if (table->positions) {
        lattice.positions = table->positions;
        lattice.lookup = LG_LOOKUP_UNEVEN_CURVES;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double span = (double)table->domain_max[axis] - table->domain_min[axis];
        lattice.scale[axis] = (float)(1 / span);
        lattice.offset[axis] = (float)(-table->domain_min[axis] / span);
        lattice.last[axis] = (float)(size[table->dimensions == 3 ? axis : 0] - 1);
    }
    return lattice;
}

float lg_table_input(const lg_stored_table *table, int channel, int node)
{
    if (table->positions)
        return table->positions[node].rgb[channel];
    const double low = table->domain_min[channel], high = table->domain_max[channel];
    const int size = table->size[table->dimensions == 3 ? channel : 0];
    return (float)(low + (high - low) * node / (size - 1));
}

void lg_codes_to_table(float *codes, int size, float top)
{
    float(*nodes)[3] = (float(*)[3])codes;
    const int n = size, count = n * n * n;
    for (int i = 0; i < 3 * count; i++)
        codes[i] /= top;
    for (int i = 0; i < count; i++) {
        const int twin = (i % n * n + i / n % n) * n + i / n / n;
        for (int c = 0; c < 3 && twin > i; c++) {
            const float value = nodes[i][c];
            nodes[i][c] = nodes[twin][c];
            nodes[twin][c] = value;
        }
    }
}
