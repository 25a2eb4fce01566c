/* How a clip is divided into parts, and the hidden folder beside the output that holds them. Any
 * number of runs may share it: a part is complete or absent, and is named by all that shaped it. */
#ifndef APP_VIDEO_PARTS_PART_STORE_H
#define APP_VIDEO_PARTS_PART_STORE_H

#include "video/encode/encoder.h"
#include "video/parts/part_file.h"

/* From `first` up to but not including `end`. */
typedef struct part_range {
    int first, end;
} part_range;

typedef struct part_store {
    job *job;
    char *folder;
    uint64_t key; /* of the source, the look and the settings */
    int count;    /* the last takes whatever is left, so the clip's length may be a guess */
    int64_t start, length; /* of the first part, in the output, in AV_TIME_BASE units */
    int lock;
} part_store;

/* Writes nothing. Close it even after it has failed the job. */
bool part_store_open(part_store *s, const output_plan *plan);
void part_store_close(part_store *s);

/* The part of a frame at this time in the output, and the time at which a part begins. */
int part_at(const part_store *s, int64_t time);
int64_t part_start(const part_store *s, int number);

/* What a part's header must have as its `stream` to be written under this encoder's header. */
uint64_t part_stream_hash(const encoder *e);

/* The caller frees it with g_free. */
char *part_path(const part_store *s, int number);

/* Whether the part is there, and whole. If so, the caller closes p->file. */
bool part_open(const part_store *s, int number, part_file *p);

/* For one that was there a moment ago. Returns false. */
bool fail_for_missing_part(const part_store *s, int number);

/* Makes the folder, and clears it of what dead runs left unfinished. Fails the job. */
bool part_store_prepare(const part_store *s);

/* False if another run is joining the parts, as far as the disk's locks can tell. */
bool part_store_lock(part_store *s);

/* Removes the folder, with the parts of any other look or source, and what killed runs left. */
void part_store_remove(part_store *s);

#endif
