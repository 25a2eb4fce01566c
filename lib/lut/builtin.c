#include <stdlib.h>
#include <string.h>

#include <lutgrade/lut.h>

#include "base/error.h"
#include "looks.h"
#include "lut/lut.h"
#include "text/notes.h"

static const lg_formula *formula_at(int index)
{
    const lg_formula *formula = lg_formulas;
    while (formula->name && formula - lg_formulas != index)
        formula++;
    return formula;
}

const char *lg_lut_builtin_name(int index)
{
    return formula_at(index)->name;
}

const char *lg_lut_builtin_summary(int index)
{
    return formula_at(index)->summary;
}

bool lg_lut_builtin_notes(const char *name, lg_look_notes *notes)
{
    const lg_formula *formula = lg_formulas;
    while (formula->name && strcmp(formula->name, name) != 0)
        formula++;
    if (!formula->name)
        return false;
    *notes = (lg_look_notes){.kind = LG_FILE_LUT};
    const char *conversion = strstr(name, "-to-709"); /* such a look is named after its input */
    if (conversion) {
        lg_notes_set_space(notes->input_space, (lg_span){name, conversion});
        lg_notes_set_space(notes->output_space, lg_span_of("bt709"));
    } else if (formula->style) {
        lg_notes_set_space(notes->input_space, lg_span_of("srgb"));
    }
    return true;
}

static lg_status sample_formula(const lg_formula *formula, lg_lut **lut, lg_error *error)
{
    const int n = formula->size;
    float *values = malloc(sizeof(float[3]) * n * n * n);
    if (!values)
        return lg_fail_memory(error);
    lg_formula_sample(formula, values);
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
