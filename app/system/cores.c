#include "system/cores.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int visible_cores(void)
{
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return CPU_COUNT(&set);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

int usable_cores(void)
{
    char line[64] = "", *rest;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re"); /* "QUOTA PERIOD", or "max PERIOD" */
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    const double quota = strtod(line, &rest), period = strtod(rest, NULL);
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), visible_cores())
                                   : visible_cores();
}
