/* Preloaded into the command. Each lock is listed on stderr, and flushing the whole disk fails. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-*): glibc's declarations have reserved names */
int flock(int file, int how)
{
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (how & LOCK_EX && readlink(link, path, sizeof path - 1) > 0)
        fprintf(stderr, "locked %s\n", path);
    return 0;
}

int syncfs(int file)
{
    (void)file;
    errno = EIO;
    return -1;
}
/* NOLINTEND(readability-inconsistent-*) */
