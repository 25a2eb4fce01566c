/* Photos. This folder is the only code that includes libjpeg, libpng, libtiff, lcms2 and nvJPEG. */
#ifndef APP_PHOTO_PHOTO_H
#define APP_PHOTO_PHOTO_H

#include "photo/picture.h"
#include "task.h"

/* What the photos of one run share: the look's colour space, the memory cap and the card. */
typedef struct studio studio;

/* `jpeg_bytes`, the size of the JPEGs that will stay JPEGs, decides --device auto.
 * NULL after a failure. */
studio *studio_open(const options *o, const lg_look *look, double jpeg_bytes, lg_error *error);
void studio_close(studio *s);

/* How many photos to have in hand at once. */
int studio_capacity(const studio *s);

/* Writes a file of this type, or of the source's for PICTURE_NONE. Any thread may call it. */
bool photo_grade(task *t, studio *s, picture_type type);

/* The type that --format and the name of a single output ask for. False is wrong usage. */
bool photo_output_type(const options *o, const char *output, picture_type *type, lg_error *error);

/* For `lutgrade info`. NULL after failing the task. */
cJSON *photo_describe(task *t);

#endif
