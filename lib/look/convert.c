/* Conversions as steps, alone or round another look. */
#include "color/convert.h"
#include "base/error.h"
#include "color/space.h"
#include "look/formula.h"

lg_status lg_look_add_conversion(lg_look *look, const lg_color_space *from,
                                 const lg_color_space *to, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(from, error);
    LG_REQUIRE(to, error);
    lg_color_space source, target;
    LG_TRY(lg_color_space_read(from, &source, error));
    LG_TRY(lg_color_space_read(to, &target, error));
    const lg_chain chain = lg_conversion(&source, &target);
    return lg_look_add_formulas(look, chain.stages, chain.count, 1, error);
}

/* A pixel has room for only one carry at a time. */
static lg_status check_not_wrapped(const lg_look *look, lg_error *error)
{
    lg_stage_list list = {0};
    lg_status status = lg_look_lower(look, LG_INTERPOLATION_TETRAHEDRAL, &list, error);
    for (int s = 0; status == LG_OK && s < list.count; s++)
        if (list.stages[s].type == LG_STAGE_CARRY)
            status = lg_fail(error, LG_ERROR_ARGUMENT, "the look is already within a colour space");
    lg_stage_list_free(&list);
    return status;
}

static lg_status make_look(const lg_chain *chain, lg_look **look, lg_error *error)
{
    LG_TRY(lg_look_create(look, error));
    return lg_look_add_formulas(*look, chain->stages, chain->count, 1, error);
}

lg_status lg_look_within(const lg_look *inner, const lg_color_space *expected,
                         const lg_color_space *current, lg_look **wrapped, lg_error *error)
{
    LG_CLEAR_OUTPUT(wrapped, error);
    LG_REQUIRE(inner, error);
    LG_REQUIRE(expected, error);
    LG_REQUIRE(current, error);
    lg_color_space inside, outside;
    LG_TRY(lg_color_space_read(expected, &inside, error));
    LG_TRY(lg_color_space_read(current, &outside, error));
    if (inside.kind != LG_COLOR_SDR || outside.kind == LG_COLOR_SCENE)
        return lg_fail(
            error, LG_ERROR_ARGUMENT,
            "only a look that expects SDR can be applied within a space, and only a display's");
    LG_TRY(check_not_wrapped(inner, error));

    lg_chain there, back;
    lg_round_trip(&outside, &inside, &there, &back);
    lg_look *before = NULL, *after = NULL;
    lg_status status = make_look(&there, &before, error);
    if (status == LG_OK)
        status = make_look(&back, &after, error);
    if (status == LG_OK)
        status = lg_look_join((const lg_look *[]){before, inner, after}, 3, wrapped, error);
    lg_look_destroy(before);
    lg_look_destroy(after);
    return status;
}
