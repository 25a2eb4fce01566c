#ifndef APP_VIDEO_PIPELINE_READ_BACK_H
#define APP_VIDEO_PIPELINE_READ_BACK_H

#include "video/clip/output_plan.h"
#include "video/frame/compare.h"

/* A muxer's consent proves little, so the finished file is read as a source would be. It must hold
 * what the plan's tracks say was written, and begin with the picture `first`. Of a large file only
 * the index and the two ends are read. Fails the job. */
bool read_back(const output_plan *plan, const char *path, const thumbnail *first);

#endif
