#include "cli/steps.h"

#include "cli/report.h"
#include "lut/load.h"

lg_look *load_look(const options *o)
{
    lg_error error;
    lg_look *look;
    bool ok = lg_look_create(&look, &error) == LG_OK;
    for (const step_option *step = o->look.steps; ok && step < o->look.steps + o->look.count;
         step++) {
        lg_lut *lut = NULL;
        ok = load_lut(step->name, o, &lut, &error) &&
             lg_look_add_lut(look, lut, (float)step->strength, &error) == LG_OK;
        lg_lut_destroy(lut);
    }
    if (ok)
        return look;
    report_error("%s", error.message);
    lg_look_destroy(look);
    return NULL;
}
