#include "base/temp_output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine.h"

#define HOST_PREFIX ".lutgrade-%016" PRIx64 "-"

enum {
    ABANDONED_SECONDS = 24 * 3600
};

/* Held while a temporary file gains or loses a name, so that a signal finds none unlisted. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static temp_output *unfinished;

static bool is_file(const char *path, const struct stat *file)
{
    struct stat status;
    return stat_input(path, &status) && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

static bool fail_exists(const char *name, lg_error *error)
{
    return fail(error, "%s already exists; add --overwrite to replace it", name);
}

static bool check_not_among(path_list inputs, const char *name, const struct stat *old,
                            lg_error *error)
{
    for (int i = 0; i < inputs.count; i++)
        if (is_file(inputs.paths[i], old))
            return fail(error, "%s is the input %s, which is never replaced; choose another name",
                        name, inputs.paths[i]);
    return true;
}

static bool check_replaceable(const destination *to, const struct stat *old, lg_error *error)
{
    if (!check_not_among(to->inputs, to->name, old, error) ||
        !check_not_among(to->look_files, to->name, old, error))
        return false;
    if (!S_ISREG(old->st_mode))
        return fail(error, "%s is %s; name a file", to->name,
                    S_ISDIR(old->st_mode) ? "a folder" : "a device or a pipe");
    return to->overwrite || fail_exists(to->name, error);
}

/* `leaf` in the target's folder. */
static bool sibling(const temp_output *out, const char *leaf, char path[PATH_MAX])
{
    const int length =
        snprintf(path, PATH_MAX, "%.*s%s", (int)folder_length(out->target), out->target, leaf);
    errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

/* Gives the file a hidden name, creating it if it is not open yet. */
static bool name_temp_file(temp_output *out)
{
    static unsigned serial;
    char leaf[64], path[PATH_MAX];
    do {
        snprintf(leaf, sizeof leaf, HOST_PREFIX "%d-%u.part", host_id(), (int)getpid(), serial++);
        if (!sibling(out, leaf, path))
            return false;
        if (out->descriptor >= 0) {
            out->has_name = linkat(AT_FDCWD, out->path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
        } else {
            out->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, out->mode);
            out->has_name = out->descriptor >= 0;
        }
    } while (!out->has_name && errno == EEXIST);
    if (out->has_name)
        memcpy(out->path, path, sizeof path);
    return out->has_name;
}

/* A file with no name disappears with the process, even after kill -9. */
static bool open_temp_file(temp_output *out)
{
    char folder[PATH_MAX];
    out->descriptor =
        sibling(out, ".", folder) ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, out->mode) : -1;
    if (out->descriptor >= 0) {
        snprintf(out->path, sizeof out->path, "/proc/self/fd/%d", out->descriptor);
        if (access(out->path, R_OK | W_OK) == 0)
            return true;
        close(out->descriptor);
        out->descriptor = -1;
    }
    return name_temp_file(out);
}

/* As cp would give, but never executable, and always its owner's to write. The umask applies too.
 */
static mode_t mode_of_new_file(const destination *to)
{
    struct stat source;
    const bool known = to->source && stat_input(to->source, &source) && S_ISREG(source.st_mode);
    return known ? (source.st_mode & 0666) | S_IRUSR | S_IWUSR : 0666;
}

bool temp_output_open(temp_output *out, const destination *to, lg_error *error)
{
    const char *name = to->name;
    *out = (temp_output){.to = to};
    struct stat old;
    const bool exists = stat(name, &old) == 0;
    if (!exists && errno != ENOENT)
        return fail(error, "%s: %s", name, strerror(errno));
    if (exists && !check_replaceable(to, &old, error))
        return false;
    if (!exists && !to->overwrite && lstat(name, &old) == 0)
        return fail_exists(name, error);
    out->replaces = exists;
    out->mode = exists ? S_IRUSR | S_IWUSR : mode_of_new_file(to);
    if (!exists || !realpath(name, out->target))
        snprintf(out->target, sizeof out->target, "%s", name);

    pthread_mutex_lock(&lock);
    const bool opened = open_temp_file(out);
    const int reason = errno;
    if (opened) {
        out->next = unfinished;
        unfinished = out;
    }
    pthread_mutex_unlock(&lock);
    if (!opened)
        return fail(error, "%s: cannot create it: %s", name,
                    reason == ENOENT ? "its folder does not exist" : strerror(reason));
    if (exists)
        fchmod(out->descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
    return true;
}

/* Without --overwrite, a file that appeared in the meantime is left alone too. */
static bool rename_temp_file(const temp_output *out)
{
    if (out->to->overwrite)
        return rename(out->path, out->target) == 0;
    if (renameat2(AT_FDCWD, out->path, AT_FDCWD, out->target, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    /* This file system cannot test and rename in one step. */
    const bool taken = access(out->target, F_OK) == 0;
    errno = EEXIST;
    return !taken && rename(out->path, out->target) == 0;
}

/* Closing can fail too, and must come before the name does. Returns an errno value. */
static int finish_temp_file(temp_output *out)
{
    if (!out->has_name && !name_temp_file(out))
        return errno;
    const int descriptor = out->descriptor;
    out->descriptor = -1;
    if (close(descriptor) != 0 || !rename_temp_file(out))
        return errno;
    out->has_name = false;
    return 0;
}

bool temp_output_commit(temp_output *out, lg_error *error)
{
    const bool waits = !out->to->skip_sync || out->replaces;
    /* Start writing now, or the caller's one wait at the end would have all of it to do. */
    if (!waits)
        sync_file_range(out->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    int reason = !waits || fsync(out->descriptor) == 0 || errno == EINVAL ? 0 : errno;
    pthread_mutex_lock(&lock);
    if (!reason)
        reason = finish_temp_file(out);
    pthread_mutex_unlock(&lock);
    temp_output_abandon(out);
    if (reason == EEXIST)
        return fail_exists(out->to->name, error);
    return !reason || fail(error, "%s: cannot write it: %s", out->to->name, strerror(reason));
}

void temp_output_abandon(temp_output *out)
{
    if (out->descriptor >= 0)
        close(out->descriptor);
    pthread_mutex_lock(&lock);
    if (out->has_name)
        unlink(out->path);
    temp_output **link = &unfinished;
    while (*link != out)
        link = &(*link)->next;
    *link = out->next;
    pthread_mutex_unlock(&lock);
}

/* No lock can tell: on some shared disks it does not reach other machines, and on others it bars
 * the writer's own second descriptor. A photo is given its source's date, so the time of access
 * counts too. */
static bool is_abandoned(int folder, const char *name)
{
    char ours[64];
    const int length = snprintf(ours, sizeof ours, HOST_PREFIX, host_id());
    if (strncmp(name, ours, length) == 0)
        return kill((pid_t)strtol(name + length, NULL, 10), 0) != 0 && errno == ESRCH;
    struct stat file;
    const time_t cutoff = time(NULL) - ABANDONED_SECONDS;
    return fstatat(folder, name, &file, AT_SYMLINK_NOFOLLOW) == 0 && file.st_mtime < cutoff &&
           file.st_atime < cutoff;
}

void temp_output_sweep(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (fnmatch(".lutgrade-[0-9a-f]*-[0-9]*.part", entry->d_name, 0) == 0 &&
            is_abandoned(dirfd(listing), entry->d_name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

void temp_output_abandon_all(void)
{
    pthread_mutex_lock(&lock);
    for (const temp_output *out = unfinished; out; out = out->next)
        if (out->has_name)
            unlink(out->path);
}

bool destination_check(const destination *to, path_list inputs, lg_error *error)
{
    destination guarded = *to;
    guarded.inputs = inputs;
    temp_output trial;
    if (!temp_output_open(&trial, &guarded, error))
        return false;
    temp_output_abandon(&trial);
    return true;
}

bool destination_save(const destination *to, span content, lg_error *error)
{
    temp_output out;
    lg_error why;
    if (!temp_output_open(&out, to, error))
        return false;
    if (save_bytes(out.descriptor, content, &why))
        return temp_output_commit(&out, error);
    temp_output_abandon(&out);
    return fail(error, "%s: %s", to->name, why.message);
}
