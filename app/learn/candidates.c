#include "learn/candidates.h"

#include <glib.h>

void candidates_clear(const candidate_list *list)
{
    for (candidate *c = list->items; c < list->items + list->count; c++) {
        lg_example_destroy(c->example);
        g_free(c->name);
        g_free(c->reason);
    }
}

/* Takes over `reason`. */
static void leave_out(candidate *c, char *reason)
{
    lg_example_destroy(c->example);
    c->example = NULL;
    c->reason = reason;
}

/* By Boyer and Moore's vote: if most have one space, it is this. */
static const color_space *leading_space(const candidate_list *list, int side)
{
    const color_space *leader = NULL;
    int lead = 0;
    for (const candidate *c = list->items; c < list->items + list->count; c++) {
        if (!c->example)
            continue;
        leader = lead ? leader : &c->spaces[side];
        lead += color_spaces_equal(leader, &c->spaces[side]) ? 1 : -1;
    }
    return leader;
}

bool candidates_share_space(const candidate_list *list, int side)
{
    const color_space *usual = leading_space(list, side);
    int count = 0, odd = 0;
    for (const candidate *c = list->items; c < list->items + list->count; c++) {
        count += c->example != NULL;
        odd += c->example && !color_spaces_equal(usual, &c->spaces[side]);
    }
    if (3 * odd > count)
        return false;
    for (candidate *c = list->items; c < list->items + list->count; c++)
        if (c->example && !color_spaces_equal(usual, &c->spaces[side]))
            leave_out(c, g_strdup_printf("%s: %s is %s, and most are %s", c->name,
                                         side ? "its edit" : "it",
                                         color_space_label(&c->spaces[side]).text,
                                         color_space_label(usual).text));
    return true;
}

color_space candidates_space(const candidate_list *list, int side)
{
    color_space surest = {0};
    for (const candidate *c = list->items; c < list->items + list->count; c++)
        if (c->example && c->spaces[side].origin >= surest.origin)
            surest = c->spaces[side];
    return surest;
}

bool candidates_guess_an_edit(const candidate_list *list)
{
    for (const candidate *c = list->items; c < list->items + list->count; c++)
        if (c->example && c->edit_is_guessed)
            return true;
    return false;
}

bool candidates_drop_outliers(const candidate_list *list, lg_error *error)
{
    lg_example **examples = g_new(lg_example *, list->count);
    int *outliers = g_new0(int, list->count), count = 0;
    for (const candidate *c = list->items; c < list->items + list->count; c++)
        if (c->example)
            examples[count++] = c->example;
    const bool ok = !count || lg_examples_find_outliers(examples, count, outliers, error) == LG_OK;
    const int *next = outliers;
    for (candidate *c = list->items; ok && c < list->items + list->count; c++)
        if (c->example && *next++)
            leave_out(c, g_strdup_printf("%s: its edit has another look than the rest", c->name));
    g_free(examples);
    g_free(outliers);
    return ok;
}
