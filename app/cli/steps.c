#include "cli/steps.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"

static void print_warning(void *opaque, const char *message)
{
    (void)opaque;
    report_warning("%s", message);
}

bool load_lut(const char *name, lg_lut **lut, lg_error *error)
{
    struct stat facts = {0};
    const bool exists = stat(name, &facts) == 0 || errno != ENOENT,
               is_file = exists && !S_ISDIR(facts.st_mode);
    char names[512] = "";
    for (int i = 0; !is_file && lg_lut_builtin_name(i); i++) {
        if (strcmp(name, lg_lut_builtin_name(i)) == 0)
            return lg_lut_create_builtin(name, lut, error) == LG_OK;
        snprintf(strchr(names, '\0'), sizeof names - strlen(names), "%s%s", i ? ", " : "",
                 lg_lut_builtin_name(i));
    }
    if (!exists && !strpbrk(name, "./"))
        return fail(error, "%s: no such file or built-in look; those are %s", name, names);
    const lg_read_options how = {sizeof how, .warn = print_warning};
    return lg_lut_read_file(name, &how, lut, error) == LG_OK;
}

lg_look *load_look(const options *o)
{
    lg_error error;
    lg_look *look;
    bool ok = lg_look_create(&look, &error) == LG_OK;
    for (const step_option *step = o->look.steps; ok && step < o->look.steps + o->look.count;
         step++) {
        lg_lut *lut = NULL;
        ok = load_lut(step->name, &lut, &error) &&
             lg_look_add_lut(look, lut, (float)step->strength, &error) == LG_OK;
        lg_lut_destroy(lut);
    }
    if (ok)
        return look;
    report_error("%s", error.message);
    lg_look_destroy(look);
    return NULL;
}
