/* What follows a JPEG's picture: the further pictures of its MPF index (CIPA DC-007), a motion
 * photo's clip, and the records of Samsung's trailer, which may hold either. */
#ifndef APP_PHOTO_JPEG_TRAILER_H
#define APP_PHOTO_JPEG_TRAILER_H

#include "photo/metadata/metadata.h"

/* Where Samsung's trailer begins, or file.size if there is none. */
size_t samsung_trailer_start(span file);

/* The MP4 or QuickTime file within `s`, or nothing. */
span find_clip(span s);

/* Whether the body of an MPF segment lists pictures. Those of the listed pictures do not. */
bool lists_pictures(span mpf);

/* Fills m->attachments from all that follows byte `end`. `index` is the body of the file's MPF
 * segment, and may be empty. What is not kept is named, and erased from the XMP. */
void trailer_read(span file, size_t end, span index, metadata *m, losses *lost);

/* Appends the attachments to `trailer`, which is empty, and makes `xmp` say where they are. */
void trailer_write(const metadata *m, buffer *trailer, buffer *xmp);

/* The body of the MPF segment, with its sizes and offsets still to be corrected. The caller frees
 * it. Empty if no attachment is indexed. */
buffer trailer_index(const metadata *m);

/* Corrects a copy of that body, given the size of the main picture and where in it the copy lies.
 */
void trailer_update_index(const metadata *m, span mpf, uint8_t *picture, size_t size,
                          size_t index_offset);

#endif
