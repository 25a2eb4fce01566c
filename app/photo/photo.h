/* Photos. This folder is the only code that includes libjpeg, libpng, libtiff and nvJPEG. */
#ifndef APP_PHOTO_PHOTO_H
#define APP_PHOTO_PHOTO_H

#include "photo/picture_file.h"
#include "photo/settings.h"
#include "run/job.h"

/* What the photos of one run share: their settings, and any streams and codecs on the GPU. */
typedef struct photo_grader photo_grader;

/* `jpeg_bytes`, the size of the JPEGs that will stay JPEGs, decides --device auto. NULL on failure.
 * It may change the environment, so call it before starting CUDA or any thread that reads that. */
photo_grader *photo_grader_open(run *r, const photo_settings *settings, double jpeg_bytes,
                                lg_error *error);
void photo_grader_close(photo_grader *g); /* accepts NULL */

/* How many photos to grade at once. */
int photo_grader_concurrency(const photo_grader *g);

/* Writes a file of this type, or of the source's for PICTURE_NONE. Any thread may call it. */
bool photo_grade(photo_grader *g, job *j, picture_type type);

/* The type that the settings and the name of a single output ask for. False is wrong usage. */
bool photo_output_type(const photo_settings *settings, const char *output, picture_type *type,
                       lg_error *error);

/* For `lutgrade info`; the job's output may have no name. NULL after failing the job. */
cJSON *photo_describe(job *j, const photo_settings *settings);

#endif
