#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

/* What follows `key` on the first line that has it, or NULL. */
static char *find_in_file(const char *path, const char *key, char *line, int size)
{
    FILE *file = fopen(path, "re");
    char *found = NULL;
    while (file && !found && fgets(line, size, file))
        found = strstr(line, key);
    if (file)
        fclose(file);
    if (found)
        found[strcspn(found, "\n")] = '\0';
    return found ? found + strlen(key) : NULL;
}

/* A limit is "AMOUNT", or "AMOUNT PERIOD" for a rate. The amount is "max" if there is none. */
static double read_limit(const char *path)
{
    char line[64], *rest;
    const char *text = find_in_file(path, "", line, sizeof line);
    const double amount = strtod(text ? text : "", &rest), period = strtod(rest, NULL);
    return amount > 0 ? amount / fmax(period, 1) : INFINITY;
}

/* The least limit of this process's control group and of those above it. */
static double group_limit(const char *key, const char *root, const char *leaf)
{
    char line[PATH_MAX / 2], path[PATH_MAX];
    char *group = find_in_file("/proc/self/cgroup", key, line, sizeof line);
    double least = INFINITY;
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, leaf);
        least = fmin(least, read_limit(path));
    }
    return least;
}

static uint64_t this_host;

/* Containers and cloned machines share host names, so the boot and the namespace count too. */
static void identify_host(void)
{
    char text[256] = "";
    struct stat pids = {0};
    gethostname(text, sizeof text - 1);
    hash_text(&this_host, text);
    hash_text(&this_host, find_in_file("/proc/sys/kernel/random/boot_id", "", text, sizeof text));
    stat("/proc/self/ns/pid", &pids);
    hash_numbers(&this_host, (double)pids.st_ino);
}

uint64_t host_id(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_host);
    return this_host;
}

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
    return (int)fmin(ceil(group_limit("0::", "/sys/fs/cgroup", "cpu.max")), visible_cores());
}

double usable_memory(void)
{
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                fmin(group_limit("0::", "/sys/fs/cgroup", "memory.max"),
                     group_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes")));
}
