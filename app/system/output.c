#include "system/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/report.h"

/* Held while a draft gains or loses a name, so that a signal finds none unlisted. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static output *unfinished;

static bool is_file(const char *path, const struct stat *file)
{
    struct stat facts;
    const int code = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(path, &facts);
    return code == 0 && facts.st_dev == file->st_dev && facts.st_ino == file->st_ino;
}

static bool fail_exists(const char *name, lg_error *error)
{
    return fail(error, "%s already exists; add --overwrite to replace it", name);
}

static bool check_replaceable(const char *name, const struct stat *old, const options *o,
                              lg_error *error)
{
    for (int i = 0; i < o->input_count + o->look.count; i++) {
        const char *input =
            i < o->input_count ? o->inputs[i] : o->look.steps[i - o->input_count].name;
        if (is_file(input, old))
            return fail(error, "%s is the input %s, which is never replaced; choose another name",
                        name, input);
    }
    if (!S_ISREG(old->st_mode))
        return fail(error, "%s is %s; name a file", name,
                    S_ISDIR(old->st_mode) ? "a folder" : "a device or a pipe");
    return o->overwrite || fail_exists(name, error);
}

/* `leaf` in the target's folder. */
static bool sibling(const output *out, const char *leaf, char path[PATH_MAX])
{
    const char *slash = strrchr(out->target, '/');
    const int length = snprintf(path, PATH_MAX, "%.*s%s",
                                slash ? (int)(slash + 1 - out->target) : 0, out->target, leaf);
    errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

/* Gives the draft a hidden name, creating it if it is not open yet. */
static bool name_draft(output *out)
{
    static unsigned serial;
    char leaf[64], path[PATH_MAX];
    do {
        snprintf(leaf, sizeof leaf, ".lutgrade-%d-%u.part", (int)getpid(), serial++);
        if (!sibling(out, leaf, path))
            return false;
        if (out->descriptor >= 0) {
            out->draft_has_name =
                linkat(AT_FDCWD, out->draft, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
        } else {
            out->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            out->draft_has_name = out->descriptor >= 0;
        }
    } while (!out->draft_has_name && errno == EEXIST);
    if (out->draft_has_name)
        memcpy(out->draft, path, sizeof path);
    return out->draft_has_name;
}

/* A file with no name disappears with the process, even after kill -9. */
static bool open_draft(output *out)
{
    char folder[PATH_MAX];
    out->descriptor =
        sibling(out, ".", folder) ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666) : -1;
    if (out->descriptor >= 0) {
        snprintf(out->draft, sizeof out->draft, "/proc/self/fd/%d", out->descriptor);
        if (access(out->draft, R_OK | W_OK) == 0)
            return true;
        close(out->descriptor);
        out->descriptor = -1;
    }
    return name_draft(out);
}

bool output_begin(output *out, const char *name, const options *o, lg_error *error)
{
    *out = (output){.name = name, .overwrite = o->overwrite};
    struct stat old;
    const bool exists = stat(name, &old) == 0;
    if (!exists && errno != ENOENT)
        return fail(error, "%s: %s", name, strerror(errno));
    if (exists && !check_replaceable(name, &old, o, error))
        return false;
    if (!exists && !o->overwrite && lstat(name, &old) == 0)
        return fail_exists(name, error);
    out->replaces = exists;
    if (!exists || !realpath(name, out->target))
        snprintf(out->target, sizeof out->target, "%s", name);

    pthread_mutex_lock(&lock);
    const bool opened = open_draft(out);
    const int reason = errno;
    if (opened) {
        out->next = unfinished;
        unfinished = out;
    }
    pthread_mutex_unlock(&lock);
    if (!opened)
        return fail(error, "%s: cannot create it: %s", name,
                    reason == ENOENT ? "its folder does not exist" : strerror(reason));
    flock(out->descriptor, LOCK_EX | LOCK_NB); /* tells output_sweep that the draft is in use */
    if (exists)
        fchmod(out->descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
    return true;
}

/* Without --overwrite, a file that appeared in the meantime is left alone too. */
static bool rename_draft(const output *out)
{
    if (out->overwrite)
        return rename(out->draft, out->target) == 0;
    if (renameat2(AT_FDCWD, out->draft, AT_FDCWD, out->target, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    /* This file system cannot test and rename in one step. */
    const bool taken = access(out->target, F_OK) == 0;
    errno = EEXIST;
    return !taken && rename(out->draft, out->target) == 0;
}

/* Closing can fail too, and must come before the name does. Returns an errno value. */
static int finish_draft(output *out)
{
    if (!out->draft_has_name && !name_draft(out))
        return errno;
    const int descriptor = out->descriptor;
    out->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0); /* keeps the flock */
    if (close(descriptor) != 0 || !rename_draft(out))
        return errno;
    out->draft_has_name = false;
    return 0;
}

bool output_commit(output *out, lg_error *error)
{
    const bool waits = !out->hurried || out->replaces;
    int reason = !waits || fsync(out->descriptor) == 0 || errno == EINVAL ? 0 : errno;
    pthread_mutex_lock(&lock);
    if (!reason)
        reason = finish_draft(out);
    pthread_mutex_unlock(&lock);
    output_abandon(out);
    if (reason == EEXIST)
        return fail_exists(out->name, error);
    return !reason || fail(error, "%s: cannot write it: %s", out->name, strerror(reason));
}

void output_abandon(output *out)
{
    if (out->descriptor >= 0)
        close(out->descriptor);
    pthread_mutex_lock(&lock);
    if (out->draft_has_name)
        unlink(out->draft);
    output **link = &unfinished;
    while (*link != out)
        link = &(*link)->next;
    *link = out->next;
    pthread_mutex_unlock(&lock);
}

void output_sweep(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (fnmatch(".lutgrade-[0-9]*-[0-9]*.part", entry->d_name, 0) != 0)
            continue;
        const int draft =
            openat(dirfd(listing), entry->d_name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (draft < 0)
            continue;
        /* An empty one may be so new that it is not locked yet. */
        if (lseek(draft, 0, SEEK_END) > 0 && flock(draft, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
        close(draft);
    }
    if (listing)
        closedir(listing);
}

void output_abandon_all(void)
{
    pthread_mutex_lock(&lock);
    for (const output *out = unfinished; out; out = out->next)
        if (out->draft_has_name)
            unlink(out->draft);
}

bool output_check(const options *o, char **inputs, int count, lg_error *error)
{
    options guarded = *o;
    guarded.inputs = inputs;
    guarded.input_count = count;
    output trial;
    if (!output_begin(&trial, o->output, &guarded, error))
        return false;
    output_abandon(&trial);
    return true;
}
