#include "look/look.h"

void look_free(loaded_look *l)
{
    for (loaded_step *step = l->steps; step < l->steps + l->count; step++) {
        lg_look_destroy(step->content.look);
        if (step->chooser)
            step->chooser->destroy(step->chooser);
    }
    lg_look_destroy(l->contents);
    buffer_free(&l->lut_profile);
}

bool append_steps(lg_look **look, const lg_look *more, lg_error *error)
{
    const lg_look *const parts[] = {*look, more};
    lg_look *joined;
    if (lg_look_join(*look ? parts : parts + 1, *look ? 2 : 1, &joined, error) != LG_OK)
        return false;
    lg_look_destroy(*look);
    *look = joined;
    return true;
}

bool look_of_lut(const lg_lut *lut, lg_look **look, lg_error *error)
{
    return lg_look_create(look, error) == LG_OK && lg_look_add_lut(*look, lut, 1, error) == LG_OK;
}
