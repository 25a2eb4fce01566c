/* The nodes that hold an Array: Matrix, LUT1D and LUT3D. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "clf/read.h"
#include "math/half.h"
#include "text/number.h"

#define LARGEST_HALF 65504.0f

typedef struct array {
    int rank, dim[4];
    const char *shape; /* as written */
    lg_span numbers;
} array;

static lg_status fail_shape(const lg_clf_node *node, const array *a, const char *expected)
{
    return lg_clf_fail(node, "the dim of a %s is %s, not \"%s\"", node->element->name, expected,
                       lg_span_excerpt(lg_span_of(a->shape)).text);
}

/* A shape that is not two to four whole numbers gives the rank 0. */
static lg_status find_array(const lg_clf_node *node, array *a)
{
    const lg_element *found = NULL;
    EACH_CHILD (child, node->element) {
        if (found && lg_element_is(child, "Array"))
            return lg_clf_fail(node, "the %s has two Arrays", node->element->name);
        found = lg_element_is(child, "Array") ? child : found;
    }
    if (!found)
        return lg_clf_fail(node, "the %s has no Array", node->element->name);
    *a = (array){.shape = lg_element_attribute(found, "dim"), .numbers = lg_element_text(found)};
    float dim[4];
    for (int rank = 2; rank <= 4 && !a->rank; rank++)
        a->rank = lg_scan_numbers(lg_span_of(a->shape), rank, dim) ? rank : 0;
    for (int i = 0; i < a->rank; i++) {
        if (dim[i] < 1 || dim[i] != floorf(dim[i]))
            a->rank = 0;
        else
            a->dim[i] = (int)fminf(dim[i], 1e9f);
    }
    return LG_OK;
}

static bool is_separator(char c)
{
    return lg_is_space(c) || c == ',';
}

static lg_span take_word(lg_span *rest)
{
    while (rest->at < rest->end && is_separator(*rest->at))
        rest->at++;
    lg_span word = {rest->at, rest->at};
    while (word.end < rest->end && !is_separator(*word.end))
        word.end++;
    rest->at = word.end;
    return word;
}

/* A half-domain table has entries for infinity and NaN, which may say so. */
static bool scan_special(lg_span word, float *value)
{
    const bool negative = lg_span_take(&word, "-"), nan = lg_span_is(word, "nan");
    *value = nan ? 0 : negative ? -LARGEST_HALF : LARGEST_HALF;
    return nan || lg_span_is(word, "inf") || lg_span_is(word, "infinity");
}

static lg_status read_numbers(const lg_clf_node *node, lg_span rest, size_t count, bool specials,
                              float *values)
{
    size_t found = 0;
    for (lg_span word; !lg_span_is_empty(word = take_word(&rest)); found++) {
        float value;
        if (lg_scan_number(word.at, word.end, false, &value, &(bool){false}) != word.end &&
            !(specials && scan_special(word, &value)))
            return lg_clf_fail(node, "\"%s\" in the Array is not a finite number",
                               lg_span_excerpt(word).text);
        if (found < count)
            values[found] = value;
    }
    if (found != count)
        return lg_clf_fail(node, "the Array has %zu numbers, but its dim calls for %zu", found,
                           count);
    return LG_OK;
}

/* Reads `count` numbers into room for three times as many if `widen`. The caller frees *values. A
 * false size allocates nothing. */
static lg_status read_values(const lg_clf_node *node, const array *a, size_t count, bool widen,
                             bool specials, float **values)
{
    if (count > (size_t)(a->numbers.end - a->numbers.at))
        return lg_clf_fail(
            node, "the Array has far fewer numbers than the %zu that its dim calls for", count);
    *values = calloc(count, (widen ? 3 : 1) * sizeof **values);
    return *values ? read_numbers(node, a->numbers, count, specials, *values)
                   : lg_fail_memory(node->text->error);
}

lg_status lg_clf_read_matrix(const lg_clf_node *node)
{
    array a;
    LG_TRY(find_array(node, &a));
    /* Version 2 adds the number of channels. */
    if ((a.rank != 2 && (a.rank != 3 || a.dim[2] != 3)) || a.dim[0] != 3 ||
        (a.dim[1] != 3 && a.dim[1] != 4))
        return fail_shape(node, &a, "3 3 or 3 4");
    const int columns = a.dim[1];
    float values[12] = {0};
    LG_TRY(read_numbers(node, a.numbers, 3 * columns, false, values));
    lg_stage stage = {.type = LG_STAGE_MATRIX};
    for (int i = 0; i < 3 * columns; i++)
        stage.matrix.rows[i / columns][i % columns] =
            (float)(values[i] * (i % columns < 3 ? node->in_scale : 1) / node->out_scale);
    return lg_clf_add_formula(node, stage, false);
}

static lg_status add_table(const lg_clf_node *node, int dimensions, int size, const float *values,
                           lg_lookup lookup)
{
    const lg_table table = {sizeof table, dimensions, {size, size, size}, .values = values};
    lg_lut *lut;
    LG_TRY(lg_lut_create(NULL, &table, &lut, node->text->error));
    const lg_status status = lg_sequence_add_lut(node->sequence, lut, lookup, node->text->error);
    lg_lut_destroy(lut);
    return status;
}

static lg_status read_flag(const lg_clf_node *node, const char *name, bool *flag)
{
    int choice = 0;
    LG_TRY(lg_clf_choose(node->text, node->element, name, (const char *[]){"false", "true", NULL},
                         &choice));
    if (!choice && lg_element_attribute(node->element, name))
        lg_text_warn(lg_text_at(node->text, node->element), "%s should be \"true\" or absent",
                     name);
    *flag = choice;
    return LG_OK;
}

/* Decodes and scales the values, and gives each node three. */
static lg_status finish_curves(const lg_clf_node *node, const array *a, bool raw, float *values)
{
    for (int i = 3 * a->dim[0] - 1; i >= 0; i--) {
        float value = values[a->dim[1] == 3 ? i : i / 3];
        if (raw) {
            if (value < 0 || value > 65535 || value != floorf(value))
                return lg_clf_fail(node, "rawHalfs are whole numbers from 0 to 65535");
            value = lg_half_to_float((uint16_t)value);
            value = isnan(value) ? 0 : fminf(fmaxf(value, -LARGEST_HALF), LARGEST_HALF);
        }
        values[i] = (float)(value / node->out_scale);
    }
    return LG_OK;
}

lg_status lg_clf_read_lut1d(const lg_clf_node *node)
{
    array a;
    bool half_domain, raw;
    LG_TRY(lg_clf_choose(node->text, node->element, "interpolation",
                         (const char *[]){"linear", NULL}, &(int){0}));
    LG_TRY(read_flag(node, "halfDomain", &half_domain));
    LG_TRY(read_flag(node, "rawHalfs", &raw));
    LG_TRY(find_array(node, &a));
    if (a.rank != 2 || a.dim[0] < 2 || (a.dim[1] != 1 && a.dim[1] != 3))
        return fail_shape(node, &a, "a length of at least 2, then 1 or 3");
    if (half_domain && a.dim[0] != LG_MAX_1D_SIZE)
        return fail_shape(node, &a, "65536 long with halfDomain");
    if (a.dim[0] > LG_MAX_1D_SIZE)
        return lg_text_fail(lg_text_at(node->text, node->element), LG_ERROR_LIMIT,
                            "a LUT1D may have at most %d entries", LG_MAX_1D_SIZE);
    float *values = NULL;
    lg_status status =
        read_values(node, &a, (size_t)a.dim[0] * a.dim[1], a.dim[1] == 1, half_domain, &values);
    if (status == LG_OK)
        status = finish_curves(node, &a, raw, values);
    if (status == LG_OK)
        status = half_domain ? lg_sequence_add_half_table(node->sequence, values, node->text->error)
                             : add_table(node, 1, a.dim[0], values, LG_LOOKUP_CURVES);
    free(values);
    return status;
}

lg_status lg_clf_read_lut3d(const lg_clf_node *node)
{
    array a;
    int tetrahedral = 0;
    LG_TRY(lg_clf_choose(node->text, node->element, "interpolation",
                         (const char *[]){"trilinear", "tetrahedral", NULL}, &tetrahedral));
    LG_TRY(find_array(node, &a));
    const int n = a.dim[0];
    if (a.rank != 4 || n < 2 || a.dim[1] != n || a.dim[2] != n || a.dim[3] != 3)
        return fail_shape(node, &a, "three equal sides of at least 2, then 3");
    if (n > LG_MAX_3D_SIZE)
        return lg_text_fail(lg_text_at(node->text, node->element), LG_ERROR_LIMIT,
                            "a LUT3D may have at most %d nodes a side", LG_MAX_3D_SIZE);
    float *values = NULL;
    lg_status status = read_values(node, &a, (size_t)3 * n * n * n, false, false, &values);
    if (status == LG_OK) {
        lg_codes_to_table(values, n, (float)node->out_scale);
        status = add_table(node, 3, n, values,
                           tetrahedral ? LG_LOOKUP_TETRAHEDRAL : LG_LOOKUP_TRILINEAR);
    }
    free(values);
    return status;
}
