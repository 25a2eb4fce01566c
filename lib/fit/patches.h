/* Colour pairs from two views of one scene. */
#ifndef LG_FIT_PATCHES_H
#define LG_FIT_PATCHES_H

#include "align/thumbnail.h"
#include "fit/color_pairs.h"

typedef struct lg_shared_view {
    lg_example *example; /* NULL if the two pictures share too little */
    bool *mask;          /* which of its pixels show the same thing in both */
} lg_shared_view;

/* Aligns the pictures, and then each small patch on its own, since cameras stand apart and things
 * move. `agreement` is their lg_thumbnail_agreement. Free the view even after a failure. */
lg_status lg_shared_view_find(lg_shared_view *view, const lg_thumbnail *source,
                              const lg_thumbnail *reference, int agreement, lg_error *error);
void lg_shared_view_free(lg_shared_view *view);

#endif
