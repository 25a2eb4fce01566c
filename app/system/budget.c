#include "system/budget.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What follows `start` on the first line that has it, or "". */
static void read_line(const char *path, const char *start, char *rest, int size)
{
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(rest, size, file))
        found = strncmp(rest, start, strlen(start)) == 0;
    if (file)
        fclose(file);
    rest[found ? strcspn(rest, "\n") : 0] = '\0';
    if (found)
        memmove(rest, rest + strlen(start), strlen(rest) - strlen(start) + 1);
}

double usable_memory(void)
{
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    char group[PATH_MAX / 2], path[PATH_MAX], limit[32];
    read_line("/proc/self/cgroup", "0::", group, sizeof group);
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
        read_line(path, "", limit, sizeof limit);
        if (strtod(limit, NULL) > 0)
            memory = fmin(memory, strtod(limit, NULL));
    }
    return memory;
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
