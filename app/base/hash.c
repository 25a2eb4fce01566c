#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

enum {
    PIECE_BYTES = 1 << 18,
    MOST_PIECES = 1024,
    SAMPLED_PIECES = 256
};

uint64_t hash_of_name(const char *name)
{
    return XXH3_64bits(name, strlen(name));
}

void hash_bytes(uint64_t *chain, const void *data, size_t size)
{
    *chain = XXH3_64bits_withSeed(data, size, *chain);
}

void hash_text(uint64_t *chain, const char *text)
{
    hash_bytes(chain, text, text ? strlen(text) + 1 : 0);
}

static bool is_sampled(size_t size)
{
    return size > (size_t)MOST_PIECES * PIECE_BYTES;
}

/* Returns how many pieces of the file are to follow. */
static size_t hash_size_and_date(uint64_t *chain, size_t size, time_t modified)
{
    hash_numbers(chain, (double)size, is_sampled(size) ? (double)modified : 0);
    return is_sampled(size) ? SAMPLED_PIECES : (size + PIECE_BYTES - 1) / PIECE_BYTES;
}

static size_t piece_offset(size_t size, size_t piece)
{
    return is_sampled(size) ? (size - PIECE_BYTES) * piece / (SAMPLED_PIECES - 1)
                            : piece * PIECE_BYTES;
}

void hash_loaded_file(uint64_t *chain, span content, time_t modified)
{
    const size_t pieces = hash_size_and_date(chain, content.size, modified);
    for (size_t i = 0; i < pieces; i++) {
        const span rest = span_from(content, piece_offset(content.size, i));
        hash_bytes(chain, rest.data, rest.size < PIECE_BYTES ? rest.size : PIECE_BYTES);
    }
}

static bool hash_descriptor(uint64_t *chain, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    const size_t pieces = hash_size_and_date(chain, status.st_size, status.st_mtime);
    char *piece = malloc(PIECE_BYTES);
    ssize_t count = piece ? 0 : -1;
    for (size_t i = 0; count >= 0 && i < pieces; i++) {
        count = pread(descriptor, piece, PIECE_BYTES, (off_t)piece_offset(status.st_size, i));
        if (count > 0)
            hash_bytes(chain, piece, count);
    }
    free(piece);
    return count >= 0;
}

bool hash_file(uint64_t *chain, const char *path, lg_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool ok = (descriptor >= 0 && hash_descriptor(chain, descriptor)) ||
                    fail(error, "%s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}
