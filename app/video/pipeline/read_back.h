#ifndef APP_VIDEO_PIPELINE_READ_BACK_H
#define APP_VIDEO_PIPELINE_READ_BACK_H

#include "video/clip/output_plan.h"
#include "video/frame/compare.h"

typedef enum read_back_result {
    READS_BACK,
    SOUND_IS_UNREADABLE, /* a track that was copied */
    DOES_NOT_READ_BACK
} read_back_result;

/* A muxer's consent proves little, so the finished file is read as a source would be. It must hold
 * what the plan's tracks say was written, and begin with the picture `first`. Of a large file only
 * the index and the two ends are read. Any other result fails the job. */
read_back_result read_back(const output_plan *plan, const char *path, const thumbnail *first);

#endif
