#include "lut/bake.h"

#include <stdio.h>
#include <string.h>

#define CLOSE_ENOUGH 3 /* codes of 255 */

enum {
    TEST_COLORS = 200000,
    TEST_GREYS = 1024
};

static bool make_conversion(const char *from, const char *to, lg_look **look, lg_error *error)
{
    const color_space a = color_space_named(from, SPACE_KNOWN, NULL),
                      b = color_space_named(to, SPACE_KNOWN, NULL);
    return lg_look_create(look, error) == LG_OK &&
           lg_look_add_conversion(*look, &a.formula, &b.formula, error) == LG_OK;
}

/* The shaper is ACEScct's curve. It spans ten stops above grey, and its toe is straight, which a
 * .cube's evenly spaced nodes can follow. */
static bool make_shaper(baker *b, lg_error *error)
{
    lg_look *shape = NULL;
    color_list ends = {0};
    bool ok = make_conversion("acescct", "acescg", &b->unshape, error) &&
              make_conversion("acescg", "acescct", &shape, error) && colors_ramp(&ends, 2, error) &&
              colors_grade(&ends, b->unshape, b->how, error) &&
              colors_ramp(&b->curve, LG_MAX_1D_SIZE, error);
    if (ok) {
        const float low = ends.rgb[0][1], high = ends.rgb[1][1];
        for (size_t i = 0; i < b->curve.count; i++)
            for (int c = 0; c < 3; c++)
                b->curve.rgb[i][c] = low + (high - low) * b->curve.rgb[i][c];
        b->shaper = (lg_table){sizeof b->shaper, 1,
                               {LG_MAX_1D_SIZE}, *b->curve.rgb,
                               {low, low, low},  .domain_max = {high, high, high}};
        ok = colors_grade(&b->curve, shape, b->how, error);
    }
    lg_look_destroy(shape);
    colors_free(&ends);
    return ok;
}

static bool unshape(const baker *b, const color_list *list, lg_error *error)
{
    return !b->unshape || colors_grade(list, b->unshape, b->how, error);
}

static bool grade_inputs(const baker *b, const lg_look *look, color_list *graded, lg_error *error)
{
    if (!colors_create(graded, b->inputs.count, error))
        return false;
    memcpy(graded->rgb, b->inputs.rgb, graded->count * sizeof *graded->rgb);
    return colors_grade(graded, look, b->how, error);
}

bool baker_open(baker *b, bool shaped, lg_error *error)
{
    if ((shaped && !make_shaper(b, error)) || !colors_scattered(&b->inputs, TEST_COLORS, error))
        return false;
    for (int i = 0; i < TEST_GREYS; i++)
        for (int c = 0; c < 3; c++)
            b->inputs.rgb[i][c] = (float)i / (TEST_GREYS - 1);
    return unshape(b, &b->inputs, error) && grade_inputs(b, b->steps, &b->wanted, error);
}

void baker_free(baker *b)
{
    lg_look_destroy(b->unshape);
    colors_free(&b->curve);
    colors_free(&b->inputs);
    colors_free(&b->wanted);
    colors_free(&b->nodes);
}

bool baker_sample(baker *b, int size, lg_error *error)
{
    colors_free(&b->nodes);
    b->size = size;
    return colors_grid(&b->nodes, size, error) && unshape(b, &b->nodes, error) &&
           colors_grade(&b->nodes, b->steps, b->how, error);
}

bool baker_measure(const baker *b, const lg_look *baked, deviation *d, lg_error *error)
{
    color_list got;
    const bool ok = grade_inputs(b, baked, &got, error);
    if (ok)
        *d = colors_compare(&b->wanted, &got);
    colors_free(&got);
    return ok;
}

static bool measure_nodes(const baker *b, deviation *d, lg_error *error)
{
    const lg_table table = {sizeof table, 3, {b->size, b->size, b->size}, .values = *b->nodes.rgb};
    lg_lut *lut;
    lg_look *look = NULL;
    const bool ok = lg_lut_create(b->unshape ? &b->shaper : NULL, &table, &lut, error) == LG_OK &&
                    look_of_lut(lut, &look, error) && baker_measure(b, look, d, error);
    lg_look_destroy(look);
    lg_lut_destroy(lut);
    return ok;
}

bool baker_sample_finely(baker *b, lg_error *error)
{
    static const int usual[] = {17, 33, 65};
    for (int i = 0; i < COUNT(usual); i++) {
        deviation d;
        if (!baker_sample(b, usual[i], error) || !measure_nodes(b, &d, error))
            return false;
        if (d.worst <= CLOSE_ENOUGH)
            break;
    }
    return true;
}

lg_look_notes notes_for_baked(const resolved_look *look)
{
    lg_look_notes notes = {.struct_size = sizeof notes};
    const bool same = color_spaces_equal(&look->input, &look->output);
    if (look->input.origin != SPACE_ASSUMED || look->relies_on_input_space)
        color_space_note(&look->input, notes.input_space);
    /* One display space alone says that the look stays in it. */
    if (same ? color_space_is_scene(&look->output) : look->output.origin != SPACE_ASSUMED)
        color_space_note(&look->output, notes.output_space);
    return notes;
}
