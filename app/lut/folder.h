#ifndef APP_LUT_FOLDER_H
#define APP_LUT_FOLDER_H

#include "photo/picture.h"

/* The LUT files in a folder and below it, in the order that people would list them, and at most
 * `limit` of them. A pack's sample photos and logos are left out. Free with picture_list_free.
 */
bool list_luts(picture_list *list, const char *folder, int limit, lg_error *error);

#endif
