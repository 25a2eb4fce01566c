#include <stdlib.h>
#include <string.h>

#include <lutgrade/lut.h>

#include "base/error.h"
#include "looks.h"

const char *lg_lut_builtin_name(int index)
{
    for (int i = 0; lg_formulas[i].name; i++)
        if (i == index)
            return lg_formulas[i].name;
    return NULL;
}

static lg_status sample_formula(const lg_formula *formula, lg_lut **lut, lg_error *error)
{
    const int n = formula->size;
    float *values = malloc(sizeof(float[3]) * n * n * n);
    if (!values)
        return lg_fail_memory(error);
    for (int i = 0; i < n * n * n; i++) {
        const int node[3] = {i % n, i / n % n, i / n / n};
        double rgb[3] = {node[0] / (n - 1.0), node[1] / (n - 1.0), node[2] / (n - 1.0)};
        formula->apply(rgb);
        for (int c = 0; c < 3; c++)
            values[3 * i + c] = (float)rgb[c];
    }
    const lg_table table = {sizeof table, 3, {n, n, n}, .values = values};
    const lg_status status = lg_lut_create(NULL, &table, lut, error);
    free(values);
    return status;
}

lg_status lg_lut_create_builtin(const char *name, lg_lut **lut, lg_error *error)
{
    LG_CLEAR_OUTPUT(lut, error);
    LG_REQUIRE(name, error);
    for (const lg_formula *formula = lg_formulas; formula->name; formula++)
        if (strcmp(formula->name, name) == 0)
            return sample_formula(formula, lut, error);
    return lg_fail(error, LG_ERROR_ARGUMENT, "%s: there is no built-in LUT of that name", name);
}
