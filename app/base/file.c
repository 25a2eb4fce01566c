#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

static bool read_all(int descriptor, size_t most, buffer *content, lg_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "it is %s", S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    const size_t size = (size_t)status.st_size < most ? (size_t)status.st_size : most;
    if (size > LARGEST_LOADED_FILE)
        return fail(error, "it is over %lld GiB, which is the limit", LARGEST_LOADED_FILE >> 30);
    content->size = 0;
    if (!buffer_reserve(content, size))
        return fail(error, "out of memory");
    for (ssize_t count = 1; count && content->size < size; content->size += count) {
        count = read(descriptor, content->data + content->size, size - content->size);
        if (count < 0)
            return fail(error, "%s", strerror(errno));
    }
    return true;
}

bool load_file(const char *path, size_t most, buffer *content, lg_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail(error, "%s", strerror(errno));
    const bool ok = read_all(descriptor, most, content, error);
    close(descriptor);
    return ok;
}

static bool read_to_end(int descriptor, size_t limit, buffer *content, struct stat *status,
                        lg_error *error)
{
    if (fstat(descriptor, status) != 0)
        return fail(error, "%s", strerror(errno));
    /* One byte more than is expected, so that the first read can reach the end. */
    for (size_t room = (size_t)status->st_size + 1;
         (size_t)status->st_size <= limit && content->size <= limit; room = 1 << 16) {
        room = content->capacity > content->size ? content->capacity - content->size : room;
        uint8_t *end = buffer_reserve(content, room);
        const ssize_t count = end ? read(descriptor, end, room) : -1;
        if (count <= 0)
            return count == 0 || fail(error, "%s", end ? strerror(errno) : "out of memory");
        content->size += count;
    }
    return fail(error, "larger than the limit of %zu MiB", limit >> 20);
}

bool load_file_or_pipe(const char *path, size_t limit, buffer *content, struct stat *status,
                       lg_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, "%s", strerror(errno));
    const bool ok = read_to_end(descriptor, limit, content, status, error);
    close(descriptor);
    return ok;
}

bool save_bytes(int descriptor, span bytes, lg_error *error)
{
    while (bytes.size) {
        const ssize_t count = write(descriptor, bytes.data, bytes.size);
        if (count < 0)
            return fail(error, "cannot write it: %s", strerror(errno));
        bytes = span_from(bytes, count);
    }
    return true;
}
