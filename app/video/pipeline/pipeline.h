/* Runs a clip's five stages on four threads, with a short queue from each thread to the next:
 *
 *     demux, decode  ->  render  ->  encode  ->  mux
 *
 * The other tracks' packets pass through the queues untouched, which keeps them in step. */
#ifndef APP_VIDEO_PIPELINE_PIPELINE_H
#define APP_VIDEO_PIPELINE_PIPELINE_H

#include "video/decode/source.h"
#include "video/encode/encoder.h"
#include "video/mux/muxer.h"
#include "video/parts/part_writer.h"
#include "video/pipeline/further_track.h"
#include "video/render/frame_renderer.h"

/* The caller's thread renders. The first failure stops every stage; otherwise the file is finished.
 */
bool pipeline_run(source *s, frame_renderer *f, encoder *e, muxer *m, further_track *further);

/* With no mux stage: stores the picture as the writer's parts, and stops when it has them all. */
bool pipeline_run_parts(source *s, frame_renderer *f, part_writer *w);

#endif
