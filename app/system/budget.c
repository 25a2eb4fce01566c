#include "system/budget.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What follows `mark` on the first line that has it, or NULL. */
static char *find_in_file(const char *path, const char *mark, char *line, int size)
{
    FILE *file = fopen(path, "re");
    char *found = NULL;
    while (file && !found && fgets(line, size, file))
        found = strstr(line, mark);
    if (file)
        fclose(file);
    if (found)
        found[strcspn(found, "\n")] = '\0';
    return found ? found + strlen(mark) : NULL;
}

/* The least limit of this process's control group and of those above it. */
static double group_limit(const char *mark, const char *root, const char *leaf)
{
    char line[PATH_MAX / 2], path[PATH_MAX], digits[32];
    char *group = find_in_file("/proc/self/cgroup", mark, line, sizeof line);
    double least = INFINITY;
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, leaf);
        const char *limit = find_in_file(path, "", digits, sizeof digits);
        if (limit && strtod(limit, NULL) > 0)
            least = fmin(least, strtod(limit, NULL));
    }
    return least;
}

double usable_memory(void)
{
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                fmin(group_limit("0::", "/sys/fs/cgroup", "memory.max"),
                     group_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes")));
}

void budget_begin(budget *b, double cap)
{
    *b = (budget){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .cap = cap};
}

void budget_end(budget *b)
{
    pthread_cond_destroy(&b->changed);
    pthread_mutex_destroy(&b->lock);
}

void budget_take(budget *b, double amount)
{
    pthread_mutex_lock(&b->lock);
    const unsigned long ticket = b->tickets++;
    while (ticket != b->served || (b->used > 0 && b->used + amount > b->cap))
        pthread_cond_wait(&b->changed, &b->lock);
    b->served++;
    b->used += amount;
    pthread_cond_broadcast(&b->changed);
    pthread_mutex_unlock(&b->lock);
}

bool budget_try_growing(budget *b, double held, double wanted)
{
    pthread_mutex_lock(&b->lock);
    const bool granted = b->used == held || b->used - held + wanted <= b->cap;
    if (granted)
        b->used += wanted - held;
    pthread_mutex_unlock(&b->lock);
    return granted;
}

void budget_give(budget *b, double amount)
{
    pthread_mutex_lock(&b->lock);
    b->used -= amount;
    pthread_cond_broadcast(&b->changed);
    pthread_mutex_unlock(&b->lock);
}
