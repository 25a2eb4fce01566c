#ifndef PLUGINS_LOAD_H
#define PLUGINS_LOAD_H

#include <lutgrade/lutgrade.h>

/* Makes a look of one step from what a user names: a file that the library reads, a Hald image in
 * PNG, or failing a file, a built-in. `options` may be NULL, but not `error`. */
lg_status load_look(const char *name, const lg_read_options *options, lg_look **look,
                    lg_look_notes *notes, lg_error *error);

#endif
