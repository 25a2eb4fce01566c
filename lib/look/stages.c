#include "look/stages.h"

#include <stdlib.h>

#include "base/error.h"

static bool grow(lg_stage_list *list)
{
    const int capacity = 2 * list->capacity + 4;
    lg_stage *stages = realloc(list->stages, capacity * sizeof *stages);
    if (!stages)
        return false;
    list->stages = stages;
    lg_stage_info *infos = realloc(list->infos, capacity * sizeof *infos);
    if (!infos)
        return false;
    list->infos = infos;
    list->capacity = capacity;
    return true;
}

lg_status lg_stage_list_add(lg_stage_list *list, lg_stage stage, lg_stage_info info,
                            lg_error *error)
{
    if (list->count == list->capacity && !grow(list))
        return lg_fail_memory(error);
    list->stages[list->count] = stage;
    list->infos[list->count++] = info;
    return LG_OK;
}

void lg_stage_list_free(lg_stage_list *list)
{
    free(list->stages);
    free(list->infos);
}
