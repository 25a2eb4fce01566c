/* HEIF (ISO/IEC 23008-12), the container of HEIC and AVIF, as a list of items: coded pictures,
 * grids of them, and metadata. libheif and libavif read it too, but neither can carry over an item
 * that it does not understand, such as a gain map, so a codec only ever sees one coded picture.
 */
#ifndef APP_PHOTO_HEIF_ITEMS_H
#define APP_PHOTO_HEIF_ITEMS_H

#include "base/box.h"
#include "base/error.h"

enum {
    MOST_ITEMS = 16384,
    MOST_LINKS = 65536,
    MOST_ITEM_PROPERTIES = 32
};

#define XMP_ITEM_TYPE "application/rdf+xml"

typedef struct item_property {
    box box;
    bool is_essential;
} item_property;

/* Every span is borrowed, from the file that was read or from a list's `owned`. */
typedef struct item {
    uint32_t id;
    char type[5];
    span content_type; /* of a "mime" item, without its terminator */
    bool is_hidden;
    bool is_unreadable; /* encrypted, compressed or in another file */
    span data;
    bool is_input;      /* of a grid or a tone map; set in a list that was read */
    uint32_t copied_as; /* its id in the list that it has been copied to, or 0 */
    int property_count;
    item_property properties[MOST_ITEM_PROPERTIES]; /* those that transform it, in their order */
} item;

/* "dimg" leads from a derived picture to its inputs, in order; "auxl" from a map or alpha to its
 * picture; "thmb" from a thumbnail; "cdsc" from metadata; "prem" from a picture to the alpha that
 * it is multiplied by. */
typedef struct item_link {
    char type[5];
    uint32_t from, to;
    uint32_t number; /* in the file, which keeps the order as links are sorted */
} item_link;

/* Starts as {0}. As a buffer does, it remembers a failure: see items_write. */
typedef struct item_list {
    buffer items, links; /* arrays; a list that was read has them by id, and by source and type */
    buffer owned;        /* an array of buffers */
    uint32_t primary;
    span groups; /* boxes */
    bool is_full;
} item_list;

/* Checks that all of the items' data is there. Free the list even after a failure. */
bool items_read(item_list *list, span file, lg_error *error);
void items_free(item_list *list);

/* These yield NULL past the end, or if there is no such thing. */
item *item_at(const item_list *list, size_t index);
item_link *link_at(const item_list *list, size_t index);
item *item_find(const item_list *list, uint32_t id);

/* The first of `*count` links in a row. Only for a list that was read, as is item_links_to. */
const item_link *item_links(const item_list *list, uint32_t from, const char *type, size_t *count);
bool item_links_to(const item_list *list, uint32_t from, const char *type, uint32_t to);

bool item_is(const item *it, const char *type);
bool item_is_xmp(const item *it);

/* The rest of the first property of this type whose content begins with `start`, or {NULL, 0}. */
span item_property_after(const item *it, const char *type, span start);

/* Makes the list the owner of the bytes. */
span items_keep(item_list *list, buffer bytes);

/* Gives a copy of the item the next id, and returns that. */
uint32_t items_add(item_list *list, const item *it);
void items_link(item_list *list, const char *type, uint32_t from, uint32_t to);

/* Copies the packet, unless it is empty, to an item that describes another. */
void items_add_xmp(item_list *list, span xmp, uint32_t of);

/* `content` is copied to a box that the list owns. */
void item_add_property(item_list *list, item *it, const char *type, span content,
                       bool is_essential);
void item_share_property(item *it, const item_property *property);

/* Appends "meta" and "mdat" to a file that so far has its "ftyp". A tone-mapped picture, "tmap", is
 * grouped with the primary one as its alternative. Fails the buffer if the list has failed. */
void items_write(const item_list *list, buffer *file);

#endif
