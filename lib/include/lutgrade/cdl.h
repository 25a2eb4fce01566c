/* ASC CDL corrections from files and from text. color.h applies them. base.h has the rules for
 * every call. */
#ifndef LUTGRADE_CDL_H
#define LUTGRADE_CDL_H

#include <lutgrade/color.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LG_MAX_CDL_BYTES (64 << 20)
#define LG_MAX_CDL_ENTRIES 100000

/* Reads slope, offset, power and saturation as ten numbers, or as "(S S S)(O O O)(P P P) SAT".
 * Anything else is LG_ERROR_DATA, as are a negative slope or saturation and a power of 0 or less.
 */
LG_API lg_status lg_cdl_parse(const char *text, lg_cdl *cdl, lg_error *error);

/* A file's corrections, in its order. Immutable. */
typedef struct lg_cdl_list lg_cdl_list;

/* Reads .cc, .ccc, .cdl, an ALE or a CMX 3600 EDL, told apart by content. Rows and events with no
 * correction are left out. A file with none at all, or with a malformed one, is LG_ERROR_DATA.
 * XML in a build without expat is LG_ERROR_UNAVAILABLE. `name`, which may be NULL, stands for the
 * file in messages. */
LG_API lg_status lg_cdl_list_read_memory(const void *data, size_t size, const char *name,
                                         const lg_read_options *options, lg_cdl_list **list,
                                         lg_error *error);

/* At least 1; 0 for NULL. */
LG_API int lg_cdl_list_count(const lg_cdl_list *list);

/* 1 if the file tells of several clips or corrections, though it may have only one correction.
 * That one is then for its own clip, and not for any. */
LG_API int lg_cdl_list_is_by_clip(const lg_cdl_list *list);

/* The strings are the list's, in UTF-8, and are "" where the file has none. They keep their
 * extensions and letter case, and need not be unique. */
typedef struct lg_cdl_entry {
    size_t struct_size;
    const char *name; /* XML's id, an ALE's Name, or an EDL's clip name */
    const char *reel; /* an ALE's Tape or Reel, or an EDL's reel */
    lg_cdl cdl;
} lg_cdl_entry;

/* Fills `entry`, whose struct_size the caller has set, with correction `index`, from 0. */
LG_API lg_status lg_cdl_list_get(const lg_cdl_list *list, int index, lg_cdl_entry *entry,
                                 lg_error *error);

/* Fills `notes`, whose struct_size the caller has set, with the file's title and descriptions. */
LG_API lg_status lg_cdl_list_get_notes(const lg_cdl_list *list, lg_look_notes *notes,
                                       lg_error *error);

/* Accepts NULL. */
LG_API void lg_cdl_list_destroy(lg_cdl_list *list);

#ifdef __cplusplus
}
#endif

#endif
