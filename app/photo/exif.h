/* EXIF blocks, from their TIFF header on. They are edited where they lie and never rebuilt, since
 * maker notes hold offsets that only their makers know. */
#ifndef APP_PHOTO_EXIF_H
#define APP_PHOTO_EXIF_H

#include "photo/ifd.h"

/* 1 to 8; 1 if it is not given. */
int exif_orientation(span exif);

/* Cameras set to Adobe RGB say so here, and embed no profile. */
bool exif_means_adobe_rgb(span exif);

/* The embedded JPEG, if there is one. */
span exif_thumbnail(span exif);

/* Erases the thumbnail, of whatever kind. `jpeg`, unless empty, takes the place of a JPEG one. */
void exif_replace_thumbnail(buffer *exif, span jpeg);

/* Whether a tag of the first directory is about the photo, rather than about how it is stored. */
bool exif_tag_describes_photo(unsigned tag);

/* A new block with what a TIFF file or another block says about the photo, or an empty one. */
buffer exif_extract(span tiff, bool with_maker_note);

#endif
