/* The pictures that go with the main one, and that a look leaves true: gain maps, depth maps and
 * mattes. Within one format they are copied as they are coded. They wait in metadata.native, as a
 * file whose primary item is an empty stand-in for the main picture. */
#ifndef APP_PHOTO_HEIF_MAPS_H
#define APP_PHOTO_HEIF_MAPS_H

#include "photo/heif/pictures.h"

#define APPLE_GAIN_MAP "urn:com:apple:photo:2020:aux:hdrgainmap"

enum {
    MOST_MAPS = 32
};

typedef struct map {
    const item *picture;
    const item *tone_map; /* its "tmap", if it is a gain map by ISO 21496-1 */
    const item *xmp;      /* may be NULL */
    bool is_gain_map;
} map;

typedef struct map_list {
    int count;
    map maps[MOST_MAPS];
    bool has_others; /* which may show the ungraded picture, as Apple's "linear thumbnail" does */
} map_list;

map_list maps_find(const item_list *list, const item *main);

/* Fills in metadata.native and what goes with it, and warns of what is left out. */
void maps_take(const item_list *list, const item *main, still *s);

/* Adds the maps of `main` to `to`, whose primary item is set. */
void maps_copy(const item_list *from, const item *main, bool with_gain_map, item_list *to);

/* Shares those properties of the main picture that are as true of a graded one. */
void maps_main_properties(const item *main, bool keeps_color, item *to);

/* Codes the maps that came from another format, as JPEGs. `main` is how the main picture was coded.
 */
bool maps_add_attached(still *s, const item_settings *main, item_list *list, lg_error *error);

#endif
