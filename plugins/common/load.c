#include "common/load.h"

#include <sys/stat.h>

#include "common/hald.h"

static lg_status add_step(lg_look *look, const char *name, const lg_read_options *options,
                          lg_look_notes *notes, lg_error *error)
{
    struct stat file;
    if ((stat(name, &file) != 0 || S_ISDIR(file.st_mode)) &&
        lg_builtin_notes(name, notes, NULL) == LG_OK)
        return lg_look_add_builtin(look, name, 1, error);
    lg_status status = lg_look_load_file(look, name, options, 1, notes, error);
    if (status != LG_ERROR_UNAVAILABLE)
        return status;
    lg_lut *lut;
    status = hald_read(name, &lut, error);
    if (status == LG_OK)
        status = lg_look_add_lut(look, lut, 1, error);
    lg_lut_destroy(lut);
    return status;
}

lg_status load_look(const char *name, const lg_read_options *options, lg_look **look,
                    lg_look_notes *notes, lg_error *error)
{
    *notes = (lg_look_notes){.struct_size = sizeof *notes};
    lg_status status = lg_look_create(look, error);
    if (status == LG_OK)
        status = add_step(*look, name, options, notes, error);
    if (status != LG_OK) {
        lg_look_destroy(*look);
        *look = NULL;
    }
    return status;
}
