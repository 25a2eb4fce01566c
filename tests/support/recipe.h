/* A look as plain data, which both the oracle and the library can be given. */
#ifndef TESTS_SUPPORT_RECIPE_H
#define TESTS_SUPPORT_RECIPE_H

#include <lutgrade/lutgrade.h>

#include "support/formula.h"
#include "support/random.h"
#include "support/target.h"

typedef struct recipe_step {
    lg_table shaper; /* absent if it has no values */
    lg_table table;  /* if it has no values, the step is the formula, or failing that the matrix */
    formula formula;
    float matrix[12];
    float strength;
    bool has_interpolation; /* of its own */
    lg_interpolation interpolation;
} recipe_step;

typedef struct recipe {
    int step_count;
    recipe_step steps[LG_MAX_JOINED_STEPS];
    lg_interpolation interpolation;
    bool dither;
    formula within; /* if set, the conversion from the current space to that of the steps */
    /* The oracle also allows what an error of this size in each input channel would do. */
    double input_error;
} recipe;

/* A table on the domain 0..1 that changes nothing. */
lg_table table_identity(int dimensions, int red, int green, int blue);

/* A smooth grade that treats every channel differently and lifts black. */
lg_table table_random(rng *r, int dimensions, int red, int green, int blue);

/* The recipe takes over the table's memory. */
recipe_step *recipe_add(recipe *look, lg_table table, float strength);

/* Adds a matrix that mixes the channels a little, and takes some colours out of 0..1. */
recipe_step *recipe_add_matrix(recipe *look, rng *r, float strength);
void recipe_add_formula(recipe *look, formula f, float strength);
void recipe_free(recipe *look);

/* An lg_write_function for a FILE. */
int append_to_file(void *file, const void *data, size_t size);

/* Ends the process if the library refuses. */
lg_plan *recipe_plan(const recipe *look, const target *t, const lg_format *in,
                     const lg_format *out);

#endif
