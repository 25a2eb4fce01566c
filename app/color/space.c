#include "color/space.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/macros.h"
#include "color/icc.h"

#define SAME_NUMBER 1e-4f

color_space color_space_named(const char *name, space_origin origin, const char *stated_by)
{
    color_space s = {{.struct_size = sizeof s.formula}, origin, .stated_by = stated_by};
    for (int i = 0; lg_color_space_builtin_name(i); i++)
        if (strcasecmp(name, lg_color_space_builtin_name(i)) == 0)
            lg_color_space_from_name(lg_color_space_builtin_name(i), &s.formula, NULL);
    return color_space_is_set(&s) ? s : (color_space){0};
}

color_space color_space_of_tags(int primaries, int transfer, const char *fallback)
{
    color_space s = color_space_named(fallback, SPACE_ASSUMED, NULL);
    const lg_color_space_info usual = color_space_info(&s);
    /* PQ and HLG are defined with BT.2020. */
    const int usual_primaries =
        transfer == TRANSFER_PQ || transfer == TRANSFER_HLG ? PRIMARIES_BT2020 : usual.primaries;
    if (lg_color_space_from_cicp(primaries, transfer, &s.formula, NULL) == LG_OK ||
        lg_color_space_from_cicp(usual_primaries, transfer, &s.formula, NULL) == LG_OK ||
        lg_color_space_from_cicp(primaries, usual.transfer, &s.formula, NULL) == LG_OK) {
        s.origin = SPACE_TAGGED;
        s.stated_by = "its tags";
    }
    return s;
}

color_space color_space_with_gamma(color_space s, double gamma)
{
    s.formula.transfer = LG_TRANSFER_PARAMETRIC;
    for (int i = 0; i < 7; i++)
        s.formula.curve[i] = i == 0 ? (float)gamma : (float)(i == 1);
    return s;
}

lg_color_space_info color_space_info(const color_space *s)
{
    lg_color_space_info info = {sizeof info, NULL, CODE_UNSPECIFIED, .transfer = CODE_UNSPECIFIED};
    lg_color_space_describe(&s->formula, &info, NULL);
    return info;
}

bool color_space_is_plain_sdr(const color_space *s)
{
    enum {
        PRIMARIES_BT601_625 = 5,
        PRIMARIES_SMPTE_240M = 7
    };
    const lg_color_space_info info = color_space_info(s);
    const float gamma = info.curve[0];
    return s->formula.kind == LG_COLOR_SDR && s->fit != ICC_IRREGULAR && gamma > 2.15f &&
           gamma < 2.45f &&
           (info.primaries == PRIMARIES_BT709 ||
            (info.primaries >= PRIMARIES_BT601_625 && info.primaries <= PRIMARIES_SMPTE_240M));
}

static bool numbers_match(const float *a, const float *b, int count)
{
    for (int i = 0; i < count; i++)
        if (!(fabsf(a[i] - b[i]) <= SAME_NUMBER))
            return false;
    return true;
}

bool color_spaces_equal(const color_space *a, const color_space *b)
{
    if (a->fit == ICC_IRREGULAR || b->fit == ICC_IRREGULAR)
        return span_equals(a->icc, b->icc);
    const lg_color_space *x = &a->formula, *y = &b->formula;
    bool equal = x->kind == y->kind && x->transfer == y->transfer &&
                 (x->transfer != LG_TRANSFER_PARAMETRIC || numbers_match(x->curve, y->curve, 7)) &&
                 numbers_match(x->white, y->white, 2);
    for (int c = 0; c < 3; c++)
        equal = equal && numbers_match(x->primaries[c], y->primaries[c], 2);
    return equal;
}

void color_space_note(const color_space *s, char name[LG_SPACE_NAME_BYTES])
{
    const char *known = color_space_info(s).name;
    snprintf(name, LG_SPACE_NAME_BYTES, "%s", known && s->fit == ICC_AS_FORMULA ? known : "");
}

/* The name of the first built-in space that has the same curve. */
static const char *curve_name(const lg_color_space *formula)
{
    const bool is_common =
        formula->transfer == LG_TRANSFER_LINEAR || formula->transfer == LG_TRANSFER_PARAMETRIC;
    for (int i = 0; !is_common && lg_color_space_builtin_name(i); i++) {
        const char *name = lg_color_space_builtin_name(i);
        if (color_space_named(name, SPACE_ASSUMED, NULL).formula.transfer == formula->transfer)
            return name;
    }
    return formula->transfer == LG_TRANSFER_LINEAR ? "linear light" : "a gamma";
}

static const char *gamut_name(int primaries)
{
    static const char *const names[] = {
        [1] = "BT.709",  [5] = "BT.601", [6] = "BT.601",  [7] = "BT.601",
        [9] = "BT.2020", [10] = "XYZ",   [11] = "DCI P3", [12] = "Display P3"};
    return primaries < COUNT(names) && names[primaries] ? names[primaries] : "other";
}

space_label color_space_label(const color_space *s)
{
    const lg_color_space_info info = color_space_info(s);
    space_label label;
    if (info.name && s->fit != ICC_IRREGULAR)
        snprintf(label.text, sizeof label.text, "%s", info.name);
    else if (s->icc.size)
        label = icc_name(s->icc);
    else
        snprintf(label.text, sizeof label.text, "%s with %s primaries", curve_name(&s->formula),
                 gamut_name(info.primaries));
    return label;
}
