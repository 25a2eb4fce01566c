/* Grades and describes photos, in any of the formats of photo/formats.h. */
#ifndef APP_PHOTO_PHOTO_H
#define APP_PHOTO_PHOTO_H

#include "photo/formats.h"
#include "render/renderer.h"
#include "run/job.h"

/* The part of a run's photos that could stay on the GPU from file to file, which decides --device
 * auto. A run uses one transcoder, so only the first format that has one counts. */
typedef struct gpu_workload {
    const photo_format *format;
    double bytes;
} gpu_workload;

/* Counts a file of `bytes`, if it qualifies. A NULL `output` means the input's format. */
void gpu_workload_add(gpu_workload *w, const photo_format *input, const photo_format *output,
                      double bytes);

/* Replaces a motion photo's clip, an MP4 or QuickTime file, with a graded one, or fails the photo's
 * job. `strip` is as in the settings. Any thread may call it. */
typedef bool clip_grader(job *photo, unsigned strip, buffer *clip);

/* What the photos of one run share: their settings, and any streams and codecs on the GPU. */
typedef struct photo_grader photo_grader;

/* NULL on failure. It may set environment variables, so call it before starting CUDA or any thread
 * that reads them. */
photo_grader *photo_grader_open(run *r, const photo_settings *settings, gpu_workload workload,
                                clip_grader *grade_clip, lg_error *error);
void photo_grader_close(photo_grader *g); /* accepts NULL */

/* How many photos to grade at once. */
int photo_grader_concurrency(const photo_grader *g);

/* Writes the job's output in `format`, or in the source's if NULL. Any thread may call it. */
bool photo_grade(photo_grader *g, job *j, const photo_format *format);

/* The same for a frame of a sequence, through a renderer whose models have seen the frames before
 * it, or NULL. photo_preroll only shows them a frame, and its job needs no output. */
bool photo_grade_with(photo_grader *g, job *j, const photo_format *format, renderer *r);
void photo_preroll(photo_grader *g, job *j, const photo_format *format, renderer *r);

/* The format that the settings and a single output's name ask for, or NULL for the source's. A
 * failure is a usage error. */
bool photo_output_format(const photo_settings *settings, const char *output,
                         const photo_format **format, lg_error *error);

/* Reads only as much as it takes to fill in the job's source and size, and to resolve its look as
 * photo_grade would. */
bool photo_probe(job *j, const photo_settings *settings, const photo_format *format);

/* For `lutgrade info`; the job's output may have no name. NULL after failing the job. */
cJSON *photo_describe(job *j, const photo_settings *settings);

#endif
