/* The properties that give an item's size, and that crop, turn and mirror it. */
#ifndef APP_PHOTO_HEIF_GEOMETRY_H
#define APP_PHOTO_HEIF_GEOMETRY_H

#include "photo/heif/items.h"

/* Of the rows as they are stored. */
typedef struct geometry {
    uint64_t width, height;
    struct {
        int x, y, width, height;
    } crop;          /* the whole picture unless it is cropped */
    int orientation; /* as in EXIF */
} geometry;

/* From "ispe"; zeros if there is none. */
void item_size(const item *it, uint64_t *width, uint64_t *height);
void item_add_size(item_list *list, item *it, int width, int height);

/* The size must be set, and within the limits of a picture. Fills in the rest. False if the crop
 * does not lie within the picture. */
bool geometry_read(const item *it, geometry *g);

/* Adds the crop and the orientation, which must be the item's last properties. */
void geometry_write(item_list *list, item *it, const geometry *g);

/* Restates an uncropped item's orientation as geometry_write does, since libavif takes a gain map
 * only if it has the very properties of its picture. */
void geometry_restate(item_list *list, item *it);

/* Gives an item that covers the main picture that picture's size, the way round that it has it. */
void item_resize(item_list *list, item *it, int width, int height);

#endif
