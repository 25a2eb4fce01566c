/* Groups a list of pairs on the CPU, by a stable counting sort. */
#include <string.h>

#include "operators.h"

static int group(const void *opaque, const lg_op_context *context)
{
    const lg_pairs_job *job = opaque;
    lg_pairs_report *report = job->report;
    (void)context;
    *report = (lg_pairs_report){0};
    memset(job->start, 0, (job->rows + 1) * sizeof *job->start);
    for (int64_t m = 0; m < job->count; m++) {
        if (job->own[m] < 0 || job->own[m] >= job->rows)
            report->bad = m + 1;
        else
            job->start[job->own[m]]++;
    }
    if (report->bad)
        return 0;
    for (int64_t row = 0, end = 0; row <= job->rows; row++) {
        report->longest = job->start[row] > report->longest ? job->start[row] : report->longest;
        job->start[row] = end += job->start[row];
    }
    for (int64_t m = job->count - 1; m >= 0; m--) {
        const int64_t slot = --job->start[job->own[m]];
        job->pair[slot] = m;
        job->other[slot] = job->opposite[m];
        report->reordered |= slot != m;
    }
    return 0;
}

const lg_op_kernel lg_c_pairs_group = {group, NULL};
