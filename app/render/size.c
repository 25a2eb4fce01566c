#include "render/size.h"

#include <math.h>

static int nearest_within(double side, double most, int unit)
{
    return unit * (int)fmax(fmin(round(side / unit), floor(most / unit)), 1);
}

bool scale_size(const scale_settings *s, int unit, shown_size *size)
{
    const double box_width = size->is_on_its_side ? s->height : s->width,
                 box_height = size->is_on_its_side ? s->width : s->height;
    const double widest = s->width ? box_width / size->aspect : INFINITY,
                 highest = s->width ? box_height : INFINITY;
    const double factor =
        s->fraction > 0 ? s->fraction : fmin(fmin(widest / size->width, highest / size->height), 1);
    if (factor == 1)
        return false;
    size->width = nearest_within(size->width * factor, widest, unit);
    size->height = nearest_within(size->height * factor, highest, unit);
    return true;
}
