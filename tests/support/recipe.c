#include "support/recipe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int node_count(const lg_table *table)
{
    return table->dimensions == 1 ? table->size[0]
                                  : table->size[0] * table->size[1] * table->size[2];
}

lg_table table_identity(int dimensions, int red, int green, int blue)
{
    lg_table table = {sizeof table, dimensions, {red, green, blue}, .domain_max = {1, 1, 1}};
    float *values = must_alloc(node_count(&table), sizeof(float[3]));
    for (int i = 0; i < node_count(&table); i++) {
        const int node[3] = {i % red, i / red % green, i / red / green};
        for (int c = 0; c < 3; c++)
            values[3 * i + c] =
                (float)(dimensions == 1 ? i / (red - 1.0) : node[c] / (table.size[c] - 1.0));
    }
    table.values = values;
    return table;
}

lg_table table_random(rng *r, int dimensions, int red, int green, int blue)
{
    const lg_table table = table_identity(dimensions, red, green, blue);
    double phase[3], leak[3];
    for (int c = 0; c < 3; c++) {
        phase[c] = rng_uniform(r, 0, 6);
        leak[c] = rng_uniform(r, 0.05, 0.25);
    }
    for (int i = 0; i < node_count(&table); i++) {
        float *node = (float *)table.values + 3 * i;
        const double x[3] = {node[0], node[1], node[2]};
        for (int c = 0; c < 3; c++) {
            const double mixed = x[c] + leak[c] * (x[(c + 1) % 3] - x[c]);
            node[c] = (float)(0.1 - 0.03 * c + 0.85 * mixed +
                              0.06 * sin(6 * mixed + phase[c]) * sin(3 * x[(c + 2) % 3]));
        }
    }
    return table;
}

recipe_step *recipe_add(recipe *look, lg_table table, float strength)
{
    recipe_step *step = &look->steps[look->step_count++];
    *step = (recipe_step){.table = table, .strength = strength};
    return step;
}

recipe_step *recipe_add_matrix(recipe *look, rng *r, float strength)
{
    recipe_step *step = recipe_add(look, (lg_table){0}, strength);
    for (int i = 0; i < 12; i++)
        step->matrix[i] = (float)((i % 5 == 0) + rng_uniform(r, -0.1, 0.1));
    return step;
}

void recipe_add_formula(recipe *look, formula f, float strength)
{
    recipe_add(look, (lg_table){0}, strength)->formula = f;
}

void recipe_free(recipe *look)
{
    for (recipe_step *step = look->steps; step < look->steps + look->step_count; step++) {
        free((void *)step->shaper.values);
        free((void *)step->shaper.positions);
        free((void *)step->table.values);
        free((void *)step->table.positions);
    }
}

static lg_look *look_of_step(const recipe_step *step)
{
    lg_error error;
    lg_look *look;
    must_succeed(lg_look_create(&look, &error), &error);
    if (step->table.values) {
        lg_lut *lut;
        must_succeed(
            lg_lut_create(step->shaper.values ? &step->shaper : NULL, &step->table, &lut, &error),
            &error);
        must_succeed(lg_look_add_lut(look, lut, step->strength, &error), &error);
        lg_lut_destroy(lut);
    } else if (step->formula.kind) {
        formula_add(look, &step->formula, step->strength);
    } else {
        must_succeed(lg_look_add_matrix(look, step->matrix, step->strength, &error), &error);
    }
    if (step->has_interpolation)
        must_succeed(lg_look_set_interpolation(look, 0, step->interpolation, &error), &error);
    return look;
}

static lg_look *wrap(lg_look *inner, const formula *within)
{
    lg_error error;
    lg_look *wrapped;
    const lg_color_space current = space_named(within->from->name, within->peak_nits),
                         expected = space_named(within->to->name, 0);
    must_succeed(lg_look_within(inner, &expected, &current, &wrapped, &error), &error);
    lg_look_destroy(inner);
    return wrapped;
}

lg_plan *recipe_plan(const recipe *look, const target *t, const lg_format *in, const lg_format *out)
{
    lg_error error;
    lg_look *parts[LG_MAX_JOINED_STEPS] = {NULL}, *made;
    for (int s = 0; s < look->step_count; s++)
        parts[s] = look_of_step(&look->steps[s]);
    must_succeed(lg_look_join((const lg_look **)parts, look->step_count, &made, &error), &error);
    for (int s = 0; s < look->step_count; s++)
        lg_look_destroy(parts[s]);
    if (look->within.kind)
        made = wrap(made, &look->within);
    const lg_plan_options options = {sizeof options, t->device, t->cpu_level, look->interpolation,
                                     .dither = look->dither};
    lg_plan *plan;
    must_succeed(lg_plan_create(made, in, out, &options, &plan, &error), &error);
    lg_look_destroy(made);
    return plan;
}

int append_to_file(void *file, const void *data, size_t size)
{
    return fwrite(data, 1, size, file) != size;
}
