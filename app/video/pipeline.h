#ifndef APP_VIDEO_PIPELINE_H
#define APP_VIDEO_PIPELINE_H

#include "video/grader.h"
#include "video/writer.h"

/* Reads, grades and writes the whole clip, on three threads with short queues between them. The
 * caller's thread grades. The first failure stops them all; otherwise the file is finished. */
bool pipeline_run(source *s, grader *g, writer *w);

#endif
