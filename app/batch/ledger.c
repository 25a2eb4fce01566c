#include "batch/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include <glib.h>

#include "base/error.h"
#include "base/file.h"

#define LOCK_EXTENSION ".lock"

static int compare_records(const void *a, const void *b)
{
    const uint64_t x = ((const record *)a)->name, y = ((const record *)b)->name;
    return (x > y) - (x < y);
}

static bool read_records(ledger *l, const char *folder, const char *name, lg_error *error)
{
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    buffer lines = {0};
    lg_error why;
    const bool ok =
        load_file(path, SIZE_MAX, &lines, &why) || fail(error, "%s: %s", path, why.message);
    for (span rest = span_of(&lines); rest.size;) {
        const size_t length = span_find(rest, LITERAL("\n")) + 1;
        record r;
        if (record_parse(span_part(rest, 0, length), &r))
            buffer_add(&l->records, (span){(const uint8_t *)&r, sizeof r});
        rest = span_from(rest, length);
    }
    buffer_free(&lines);
    return ok && (!l->records.failed || fail(error, "out of memory"));
}

static bool is_ledger(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0 &&
           strcmp(extension_of(name), LOCK_EXTENSION) != 0;
}

bool ledger_read(ledger *l, const char *folder, lg_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || fail(error, "%s: %s", folder, strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        if (is_ledger(entry->d_name, l->name))
            ok = read_records(l, folder, entry->d_name, error);
    closedir(listing);
    if (l->records.size)
        qsort(l->records.data, l->records.size / sizeof(record), sizeof(record), compare_records);
    return ok;
}

/* The lock has a file of its own, since on SMB it bars every other reader. Without locks a second
 * run is still safe, since no output is ever replaced unasked. */
static bool take_lock(ledger *l, lg_error *error)
{
    for (;;) {
        const int file = open(l->lock_path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0)
            return fail(error, "%s: cannot write it: %s", l->lock_path, strerror(errno));
        const bool taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        struct stat status; /* the run that held it may just have removed it */
        if (!taken &&
            (fstat(file, &status) != 0 || status.st_nlink || !access(l->lock_path, F_OK))) {
            l->lock = file;
            return true;
        }
        close(file);
        if (taken)
            return fail(
                error,
                "%s: another run is grading into this folder; wait for it, or give each a --shard",
                l->path);
    }
}

bool ledger_open_for_writing(ledger *l, const char *folder, shard s, lg_error *error)
{
    l->path = s.count ? g_strdup_printf("%s/%s-%d-of-%d", folder, l->name, s.number, s.count)
                      : g_strdup_printf("%s/%s", folder, l->name);
    l->lock_path = g_strconcat(l->path, LOCK_EXTENSION, NULL);
    if (!take_lock(l, error))
        return false;
    l->descriptor = open(l->path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    return l->descriptor >= 0 || fail(error, "%s: cannot write it: %s", l->path, strerror(errno));
}

bool has_ledger(const char *folder)
{
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = is_ledger(entry->d_name, FOLDER_LEDGER);
    if (listing)
        closedir(listing);
    return found;
}

void ledger_close(ledger *l)
{
    if (l->descriptor >= 0)
        close(l->descriptor);
    if (l->lock >= 0) {
        unlink(l->lock_path);
        close(l->lock);
    }
    buffer_free(&l->records);
    g_free(l->lock_path);
    g_free(l->path);
}

const char *ledger_mismatch(const ledger *l, const record *wanted)
{
    const size_t count = l->records.size / sizeof(record);
    const record *all = (const void *)l->records.data,
                 *r = count ? bsearch(wanted, all, count, sizeof *all, compare_records) : NULL;
    if (!r)
        return strcmp(l->name, FOLDER_LEDGER) == 0
                   ? "already exists, and no folder run made it"
                   : "already exists, and no run into this sequence made it";
    while (r > all && r[-1].name == wanted->name)
        r--;
    const char *mismatch = "has changed since it was graded";
    for (; r < all + count && r->name == wanted->name; r++) {
        if (r->output != wanted->output)
            continue;
        if (r->source == wanted->source && r->recipe == wanted->recipe)
            return NULL;
        mismatch = r->source != wanted->source ? "was made from another source"
                                               : "was made with another look or other settings";
    }
    return mismatch;
}

bool ledger_add(const ledger *l, const record *r, lg_error *error)
{
    char line[RECORD_BYTES + 1];
    record_format(r, line);
    errno = ENOSPC; /* what a short write means */
    return write(l->descriptor, line, RECORD_BYTES) == RECORD_BYTES ||
           fail(error, "%s: cannot write it: %s", l->path, strerror(errno));
}
